// The words for each kind of race. They need the launch to be the running one.
#pragma once

#include "simulator/executor/replay.hpp"
#include "simulator/machine/diagnosis.hpp"

namespace sim {

// A missing barrier in shared memory, and a data race elsewhere. `blamed` is one of the pair.
mistake unordered(const race& found, stamp blamed);

mistake forgotten_atomic(const race& found);
mistake conflicting_writes(const race& found);
mistake missing_fence(const race& found);
mistake missing_syncwarp(const race& found);

// "Run again with its threads in the opposite order, the launch ..."
std::string what_differs(const replay_result& again, const difference& seen);

site_id site_of(std::uint32_t code_key);

}  // namespace sim
