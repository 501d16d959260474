// How a launch shared its work out. The race checker's stamps already say who wrote what, so
// counting costs an access nothing. Call both after the last block, before the accesses are
// settled.
#pragma once

#include "simulator/machine/operation.hpp"

namespace sim {

// For trace::kernel::writers.
std::uint32_t sample_writers(const operation& work);

// Adds trace::usage::block_writers to the trace, for each allocation.
void record_block_writers(const operation& work);

}  // namespace sim
