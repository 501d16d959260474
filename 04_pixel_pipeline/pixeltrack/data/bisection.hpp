#pragma once

#include "pixeltrack/data/host_device.hpp"

namespace pixeltrack {

// The first index in [first, end) at which `holds` is true, or `end`. Once true, it must stay true.
// This is std::partition_point, which nvcc accepts in a kernel but which gives wrong answers there.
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
