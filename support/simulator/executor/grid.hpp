// Runs the blocks of a launch.
//
// Each runs to its end, unless it waits for something that another block must do. Then it stays
// resident while others have a turn, up to as many as the GPU holds at once.
#pragma once

#include "simulator/executor/kernel.hpp"

namespace sim {

// Returns false if a thread abandoned the kernel.
bool run_grid(const kernel_launch& launch);

// How many blocks of this launch fit on the GPU together.
std::uint64_t resident_block_limit(const kernel_launch& launch);

}  // namespace sim
