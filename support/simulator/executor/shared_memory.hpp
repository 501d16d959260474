// What a block finds in shared memory, and how much of it there is. Races are in races.hpp.
#pragma once

#include "simulator/executor/kernel.hpp"

namespace sim::shared_memory {

void begin_launch(const kernel_launch& launch);

// Leaves garbage in all that the block used. Zeros would hide a forgotten initialisation.
void end_block();

// For a variable that no block has used yet.
void fill_with_garbage(std::uintptr_t begin, std::uintptr_t end);

// When the running block first uses a page. Counts its variable against the limit.
void claim(const page& used, const access& made);

// For a read of bytes that the running block has not been seen to write.
void note_if_unset(const page& used, const access& made);
void note_unset_read();

}  // namespace sim::shared_memory
