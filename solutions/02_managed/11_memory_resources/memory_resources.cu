// Let standard containers live in CUDA's memory, and give a kernel a view of one.

#include <cstdint>
#include <map>
#include <memory_resource>
#include <new>
#include <vector>

#include "placement.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

// A kernel cannot call a vector's functions. It gets this instead, by value.
struct vector_view {
    float* data;
    int size;
};

__global__ void scale(vector_view values, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < values.size) values.data[i] *= factor;
}

// cuda_resource  gives memory of one placement, to one host thread. `size_bytes` is not 0, and
//                `alignment` is any power of two. It throws std::bad_alloc if there is too little.
// scaled_copy    returns a copy of `values`, scaled by the kernel, in the same resource. That
//                resource is pinned or managed. `values` may be empty.

// BEGIN your code

class cuda_resource : public std::pmr::memory_resource {
public:
    explicit cuda_resource(placement where) : where_(where) {}

private:
    void* do_allocate(std::size_t size_bytes, std::size_t alignment) override {
        // CUDA aligns to 256 bytes. For more, ask for enough to skip ahead.
        const std::size_t slack_bytes = alignment > 256 ? alignment - 256 : 0;
        void* block = nullptr;
        if (allocate_block(&block, size_bytes + slack_bytes) != cudaSuccess) {
            cudaGetLastError();  // or the next launch would be blamed for it
            throw std::bad_alloc();
        }
        const auto address = reinterpret_cast<std::uintptr_t>(block);
        void* start = static_cast<char*>(block) + (alignment - address % alignment) % alignment;
        blocks_[start] = block;
        return start;
    }

    void do_deallocate(void* start, std::size_t, std::size_t) override {
        void* block = blocks_.at(start);
        blocks_.erase(start);
        check(where_ == placement::pinned ? cudaFreeHost(block) : cudaFree(block));
    }

    // Another resource, even of the same placement, does not know these blocks.
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    cudaError_t allocate_block(void** block, std::size_t size_bytes) const {
        if (where_ == placement::pinned) return cudaMallocHost(block, size_bytes);
        if (where_ == placement::device) return cudaMalloc(block, size_bytes);
        return cudaMallocManaged(block, size_bytes);
    }

    placement where_;
    // CUDA wants its own pointer back. The usual place for that, just before `start`, will not do:
    // the host cannot write to device memory.
    std::map<void*, void*> blocks_;
};

std::pmr::vector<float> scaled_copy(const std::pmr::vector<float>& values, float factor) {
    // A plain copy would go to the default resource, which is the heap.
    std::pmr::vector<float> result(values, values.get_allocator());
    if (result.empty()) return result;

    const vector_view view = {result.data(), static_cast<int>(result.size())};
    scale<<<blocks_for(view.size), block_size>>>(view, factor);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    return result;  // a move, which keeps the resource
}
// END your code

// The caller deletes it.
std::pmr::memory_resource* new_resource(placement where) {
    return new cuda_resource(where);
}
