#pragma once

#include "algebra/host_device.hpp"

namespace pixeltrack {

// The first index in [first, end) at which `holds` is true, or `end`. Once true, it must stay true.
//
// std::partition_point does the same. nvcc 13.0 with --expt-relaxed-constexpr accepts it in a
// kernel, but on a GPU it gives wrong answers, as does std::countr_zero. The simulator cannot see
// that.
template <class function>
HOST_DEVICE int first_where(int first, int end, function holds) {
    while (first < end) {
        const int middle = first + (end - first) / 2;
        if (holds(middle)) {
            end = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

}  // namespace pixeltrack
