// The launch shape that most kernels share: a row of blocks for each event of the batch.
#pragma once

#include <cuda_runtime.h>

#include "memory/check.hpp"
#include "pixeltrack/kernels/arrays.hpp"

namespace pixeltrack {

constexpr unsigned block_size = 128;

// Enough threads for an event of average size, were the array full. Larger events loop.
template <class T>
dim3 grid_over(const per_event<T>& array) {
    return {array.capacity / array.event_count / block_size + 1, array.event_count};
}

__device__ inline std::uint32_t this_event() {
    return blockIdx.y;
}

// True in one thread of each event.
__device__ inline bool leads_event() {
    return blockIdx.x == 0 && threadIdx.x == 0;
}

// Shares out the indices of a range among one row of blocks: `for (auto i : my_share(range))`.
// Neighbouring threads get neighbouring indices, so that their memory accesses combine.
class my_share {
public:
    __device__ explicit my_share(index_range range)
        : index_(range.first + blockIdx.x * blockDim.x + threadIdx.x), end_(range.end) {}

    // The share of this event's items.
    template <class T>
    __device__ explicit my_share(const per_event<T>& array) : my_share(array.range(this_event())) {}

    __device__ my_share begin() const { return *this; }
    __device__ std::uint32_t end() const { return end_; }
    __device__ bool operator!=(std::uint32_t end) const { return index_ < end; }
    __device__ std::uint32_t operator*() const { return index_; }
    __device__ void operator++() { index_ += gridDim.x * blockDim.x; }

private:
    std::uint32_t index_;
    std::uint32_t end_;
};

}  // namespace pixeltrack
