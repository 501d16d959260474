// How a launch shared its work out. The race checker's stamps already say who wrote what, so
// counting costs an access nothing. Call both after the last block, before the accesses are
// settled.
#pragma once

#include <bitset>

#include "simulator/executor/checks.hpp"
#include "simulator/machine/operation.hpp"

namespace sim {

// Threads, by their numbers in a block.
using thread_set = std::bitset<max_block_size>;

std::uint32_t count_of(const thread_set& threads);
void add_writers(const page_shadow& used, thread_set& writers);

// For trace::kernel::writers.
std::uint32_t sample_writers(const launch_checks& checks);

// Adds trace::usage::block_writers to the trace, for each allocation.
void record_block_writers(const launch_checks& checks, const operation& work);

}  // namespace sim
