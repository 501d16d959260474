// Helpers for the usual launch: a two-dimensional grid with one row of blocks for each event, and
// grid-stride loops. Other block and grid sizes gain 1% at most (measured, H100).
#pragma once

#include <cuda_runtime.h>

#include "memory/check.hpp"
#include "pixeltrack/kernels/arrays.hpp"

namespace pixeltrack {

constexpr unsigned block_size = 128;

// One row of blocks for each event. If the array were full and the events equal, there would be one
// thread for each item.
template <class T>
dim3 grid_over(const per_event<T>& array) {
    return {array.capacity / array.event_count / block_size + 1, array.event_count};
}

__device__ inline std::uint32_t this_event() {
    return blockIdx.y;
}

// True in exactly one thread of each event's row of blocks.
__device__ inline bool leads_event() {
    return blockIdx.x == 0 && threadIdx.x == 0;
}

// The indices first, first + step, ... below `end`, for a range-based for loop.
struct strided_range {
    std::uint32_t first;
    std::uint32_t limit;
    std::uint32_t step;

    __device__ strided_range begin() const { return *this; }
    __device__ std::uint32_t end() const { return limit; }
    __device__ bool operator!=(std::uint32_t end) const { return first < end; }
    __device__ std::uint32_t operator*() const { return first; }
    __device__ void operator++() { first += step; }
};

// This thread's indices in a grid-stride loop, in which one row of blocks covers the range.
// Neighbouring threads get neighbouring indices, so their memory accesses are coalesced.
__device__ inline strided_range my_share(index_range range) {
    return {range.first + blockIdx.x * blockDim.x + threadIdx.x, range.end, gridDim.x * blockDim.x};
}

// The same, over the items of this row's event.
template <class T>
__device__ strided_range my_share(const per_event<T>& array) {
    return my_share(array.range(this_event()));
}

// This thread's indices when a single block covers `count` items.
__device__ inline strided_range share_in_block(std::uint32_t count) {
    return {threadIdx.x, count, blockDim.x};
}

// Splits a range into pieces, and gives the first index of each piece that this block handles. All
// its threads do the same number of iterations, so the loop may contain a barrier.
__device__ inline strided_range block_share(index_range range, std::uint32_t piece_size) {
    return {range.first + blockIdx.x * piece_size, range.end, gridDim.x * piece_size};
}

// Whether that loop goes on after the piece at `first`. Only then does a block need a barrier
// before it uses its shared memory again. Without one, each warp ends as soon as it is done.
__device__ inline bool has_next_piece(std::uint32_t first, index_range range,
                                      std::uint32_t piece_size) {
    return first + gridDim.x * piece_size < range.end;
}

// A saturating atomicAdd. A count that would exceed `most` is set to most + 1, so it can never wrap
// around and look small.
__device__ inline std::uint32_t add_up_to(std::uint32_t* count, std::uint32_t amount,
                                          std::uint32_t most) {
    const std::uint32_t before = atomicAdd(count, amount);
    if (before <= most && amount <= most - before) return before;
    atomicExch(count, most + 1);
    return most + 1;
}

}  // namespace pixeltrack
