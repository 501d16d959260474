// Sets of a warp's lanes, with a bit for each.
#pragma once

#include <bit>

#include "simulator/machine/settings.hpp"

namespace sim {

constexpr unsigned warps_for(unsigned thread_count) {
    return (thread_count + warp_size - 1) / warp_size;
}

constexpr unsigned first_lane(unsigned lanes) {
    return std::countr_zero(lanes);
}

// Calls visit(lane) for each lane in `lanes`, in ascending order.
template <typename Visit>
void for_each_lane(unsigned lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

}  // namespace sim
