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

struct block {
    void* memory;
    std::size_t size_bytes;
    bool is_free;
    cudaEvent_t last_use;  // the end of the previous owner's work
};

static std::vector<block> blocks;

// Advice belongs to the addresses, so it would outlive the owner that gave it.
static void forget_advice(const block& used) {
    advise(used.memory, used.size_bytes, cudaMemAdviseUnsetReadMostly, gpu);
    advise(used.memory, used.size_bytes, cudaMemAdviseUnsetPreferredLocation, gpu);
    advise(used.memory, used.size_bytes, cudaMemAdviseUnsetAccessedBy, gpu);
}

void* pool_allocate(std::size_t size_bytes, cudaStream_t stream) {
    // The smallest that fits, so that a small request does not take a large block out of use.
    block* best = nullptr;
    for (block& each : blocks) {
        if (!each.is_free || each.size_bytes < size_bytes) continue;
        if (best == nullptr || each.size_bytes < best->size_bytes) best = &each;
    }
    if (best != nullptr) {
        // The new owner's stream waits for the old owner's work. The host does not.
        check(cudaStreamWaitEvent(stream, best->last_use));
        forget_advice(*best);
        best->is_free = false;
        return best->memory;
    }

    block made = {nullptr, size_bytes, false, nullptr};
    check(cudaMallocManaged(&made.memory, size_bytes));
    check(cudaEventCreateWithFlags(&made.last_use, cudaEventDisableTiming));
    blocks.push_back(made);
    return made.memory;
}

void pool_free(void* memory, cudaStream_t stream) {
    for (block& each : blocks) {
        if (each.memory != memory) continue;
        check(cudaEventRecord(each.last_use, stream));
        each.is_free = true;
    }
}

void pool_clear() {
    for (const block& each : blocks) {
        check(cudaEventDestroy(each.last_use));
        check(cudaFree(each.memory));
    }
    blocks.clear();
}
// END your code
