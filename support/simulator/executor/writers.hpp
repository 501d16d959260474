// How a launch shared its work out. The race checker's stamps already say who wrote what, so
// counting costs an access nothing. Call both after the last block, before the accesses are
// settled.
#pragma once

#include <bitset>
#include <map>

#include "simulator/executor/checks.hpp"

namespace sim {

// Threads, by their numbers in a block.
using thread_set = std::bitset<max_block_size>;

std::uint32_t count_of(const thread_set& threads);
void add_writers(const page_shadow& used, thread_set& writers);

// For trace::kernel::writers.
std::uint32_t sample_writers(const launch_checks& checks);

// For trace::usage::block_writers, by allocation.
std::map<std::uint32_t, std::uint32_t> count_block_writers(const launch_checks& checks);

}  // namespace sim
