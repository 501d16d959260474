// Test data in explicit device memory, so that the same tests run on any GPU.
#pragma once

#include <vector>

#include "memory/buffer.hpp"
#include "memory/check.hpp"

namespace acts::testing {

template <class T>
class on_device {
public:
    explicit on_device(const std::vector<T>& values) : on_device(values.size()) {
        memory::check(cudaMemcpy(get(), values.data(), size_bytes(), cudaMemcpyHostToDevice),
                      "uploading test data");
    }

    explicit on_device(std::size_t count)
        : items_(memory::variant::explicit_copies, memory::usage::device_only, count, "test data") {
    }

    T* get() { return items_.device(); }

    // Waits for the default stream.
    std::vector<T> fetch() {
        std::vector<T> values(items_.size());
        memory::check(cudaMemcpy(values.data(), get(), size_bytes(), cudaMemcpyDeviceToHost),
                      "fetching test results");
        return values;
    }

private:
    std::size_t size_bytes() const { return items_.size() * sizeof(T); }

    memory::buffer<T> items_;
};

}  // namespace acts::testing
