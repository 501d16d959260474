// All that is kept about one run of a launch, in order to judge it.
#pragma once

#include "simulator/executor/races.hpp"
#include "simulator/machine/diagnosis.hpp"

namespace sim {

class replay;

struct launch_checks {
    explicit launch_checks(std::span<std::byte> stamp_memory) : shadows(stamp_memory) {}

    shadow_store shadows;
    launch_order order;
    race_checker races{order};

    bool has_barriers = false;
    bool has_fences = false;
    bool has_waited = false;  // a thread has spun

    bool has_uneven_loop = false;  // around a barrier, which has had its note

    // Tickets from atomics, and the clock, make results depend on the order with no mistake.
    bool has_tickets = false;

    // Of shared memory. It is kept until the launch ends, since a missing barrier may explain it.
    std::optional<mistake> unset_read;

    // The first shuffle to read a lane that took no part.
    std::optional<mistake> absent_lane;

    // Of all that the threads have printed, in whatever order.
    std::size_t printed_hash = 0;

    replay* replaying = nullptr;  // only in the process that runs the launch a second time
};

}  // namespace sim
