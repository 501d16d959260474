// Reductions and scans over a tile, or over coalesced threads.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define CUDASIM_OPERATOR(name, result)                  \
    template <typename T>                               \
    struct name {                                       \
        T operator()(T a, T b) const { return result; } \
    };
CUDASIM_OPERATOR(plus, a + b)
CUDASIM_OPERATOR(less, b < a ? b : a)
CUDASIM_OPERATOR(greater, a < b ? b : a)
CUDASIM_OPERATOR(bit_and, (a & b))
CUDASIM_OPERATOR(bit_or, a | b)
CUDASIM_OPERATOR(bit_xor, a ^ b)
#undef CUDASIM_OPERATOR

template <typename T, typename Operator = plus<T>>
T inclusive_scan(const coalesced_group& group, T value, Operator combine = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const T before = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = combine(before, value);
    }
    return value;
}

template <typename T, typename Operator = plus<T>>
T exclusive_scan(const coalesced_group& group, T value, Operator combine = {}) {
    const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : before;
}

template <typename T, typename Operator>
T reduce(const coalesced_group& group, T value, Operator combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
