// The arrays that a driver lends to the student's code.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "memory/label.hpp"
#include "workbook/cuda/check.hpp"

namespace driver {

enum place { on_device, managed };

// Owns memory from cudaMalloc or cudaMallocManaged, and stands for its pointer. Messages call it
// `name`. They show who called a constructor, so neither constructor goes through the other.
template <typename T>
class array {
public:
    // It holds garbage, and if it is managed nobody has touched it.
    array(const std::string& name, place where, std::size_t count) : count_(count) {
        const memory::label named(name);
        check(where == managed ? cudaMallocManaged(&start_, size_bytes())
                               : cudaMalloc(&start_, size_bytes()));
    }

    // If it is managed the host fills it, so its pages start there.
    array(const std::string& name, place where, const std::vector<T>& values)
        : count_(values.size()) {
        const memory::label named(name);
        if (where == managed) {
            check(cudaMallocManaged(&start_, size_bytes()));
            std::copy(values.begin(), values.end(), start_);
        } else {
            check(cudaMalloc(&start_, size_bytes()));
            check(cudaMemcpy(start_, values.data(), size_bytes(), cudaMemcpyHostToDevice));
        }
    }

    array(const array&) = delete;
    array& operator=(const array&) = delete;
    ~array() { check(cudaFree(start_)); }

    T* get() const { return start_; }
    operator T*() const { return start_; }

    // Of device memory.
    std::vector<T> download() const {
        std::vector<T> values(count_);
        check(cudaMemcpy(values.data(), start_, size_bytes(), cudaMemcpyDeviceToHost));
        return values;
    }

private:
    std::size_t size_bytes() const { return count_ * sizeof(T); }

    std::size_t count_;
    T* start_ = nullptr;
};

}  // namespace driver
