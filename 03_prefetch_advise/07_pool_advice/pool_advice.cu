// A caching allocator for managed memory. One host thread uses it, with several streams.

#include <vector>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // advise(start, size_bytes, advice, processor)

[[maybe_unused]] constexpr int gpu = 0;

// pool_allocate  returns at least `size_bytes` of managed memory that carries no advice. Work that
//                is queued in `stream` from now on may use it.
// pool_free      takes a block back. Work that is already in `stream` may still be using it.
// pool_clear     releases all the pool's memory. Every block has been freed, and the GPU is idle.

// BEGIN your code
// TODO: keep freed blocks and hand them out again, without making the host wait.

void* pool_allocate(std::size_t size_bytes, [[maybe_unused]] cudaStream_t stream) {
    void* memory = nullptr;
    check(cudaMallocManaged(&memory, size_bytes));
    return memory;
}

void pool_free(void* memory, cudaStream_t stream) {
    check(cudaStreamSynchronize(stream));
    check(cudaFree(memory));
}

void pool_clear() {}
// END your code
