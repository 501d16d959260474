// What a step is given besides its arrays: a stream to queue work on, and scratch memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <string_view>

#include "memory/check.hpp"

namespace pixeltrack {

class step_context {
public:
    virtual ~step_context() = default;

    virtual cudaStream_t stream() const = 0;

    // Device memory with any contents, good until this step's kernels are done: the next step may
    // be given the same. Ask for each name once.
    template <class T>
    T* scratch(std::string_view name, std::size_t count) {
        return reinterpret_cast<T*>(scratch_bytes(name, count * sizeof(T)));
    }

    // The same, with every byte set. A byte of 0xFF makes each index an end_of_list.
    template <class T>
    T* filled_scratch(std::string_view name, std::size_t count, int byte) {
        return fill(scratch<T>(name, count), count, byte);
    }

    template <class T>
    T* fill(T* elements, std::size_t count, int byte) const {
        if (count == 0) return elements;
        memory::check(cudaMemsetAsync(elements, byte, count * sizeof(T), stream()),
                      "filling an array");
        return elements;
    }

private:
    virtual std::byte* scratch_bytes(std::string_view name, std::size_t size_bytes) = 0;
};

}  // namespace pixeltrack
