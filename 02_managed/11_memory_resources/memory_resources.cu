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
// TODO: give memory of the right placement and alignment, and keep the copy where a kernel can
// reach it.

class cuda_resource : public std::pmr::memory_resource {
public:
    explicit cuda_resource(placement where) : where_(where) {}

private:
    void* do_allocate(std::size_t size_bytes, std::size_t alignment) override {
        return std::pmr::new_delete_resource()->allocate(size_bytes, alignment);
    }

    void do_deallocate(void* start, std::size_t size_bytes, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(start, size_bytes, alignment);
    }

    // Whether `other` may free what this has allocated.
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    placement where_;
};

std::pmr::vector<float> scaled_copy(const std::pmr::vector<float>& values,
                                    [[maybe_unused]] float factor) {
    std::pmr::vector<float> result = values;
    return result;
}
// END your code

// The caller deletes it.
std::pmr::memory_resource* new_resource(placement where) {
    return new cuda_resource(where);
}
