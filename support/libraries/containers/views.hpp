// Views, which own nothing and go to kernels by value, and the device side that a kernel builds
// from them. The device side never allocates, and works on the host too.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "containers/jagged_view.hpp"

namespace containers {

// Counts the appends that were tried. Past the capacity it goes on counting, so it is also the
// overflow flag, and says how much room was needed.
using counter = unsigned long long;

// `Count` is int for a row of a jagged_view.
template <class T, class Count = counter>
struct vector_view {
    using counter_type = std::conditional_t<std::is_const_v<T>, const Count, Count>;

    T* data = nullptr;
    std::size_t capacity = 0;
    counter_type* appended = nullptr;  // null if the size is fixed, and so equals the capacity

    template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
    __host__ __device__ operator vector_view<U, Count>() const {
        return {data, capacity, appended};
    }
};

// A view of fixed size, of any vector, array or span. It is valid until the owner reallocates.
template <class Owner>
auto view_of(Owner& owner) {
    return vector_view<std::remove_pointer_t<decltype(owner.data())>>{owner.data(), owner.size()};
}

template <class T, class Count = counter>
class device_vector {
public:
    __host__ __device__ explicit device_vector(vector_view<T, Count> view) : view_(view) {}

    // While other threads append, this counts elements that may not have been written yet.
    __host__ __device__ std::size_t size() const {
        const counter appended = view_.appended != nullptr ? *view_.appended : view_.capacity;
        return appended < view_.capacity ? appended : view_.capacity;
    }
    __host__ __device__ std::size_t capacity() const { return view_.capacity; }
    __host__ __device__ T& operator[](std::size_t i) const { return view_.data[i]; }
    __host__ __device__ T* begin() const { return view_.data; }
    __host__ __device__ T* end() const { return view_.data + size(); }

    // Counts `count` appends, and returns the first one's place. The caller writes those that lie
    // below the capacity. Any number of threads may claim at once, so the order varies between
    // runs.
    __host__ __device__ counter claim(Count count) const {
        if (view_.appended == nullptr) return view_.capacity;
#ifdef __CUDA_ARCH__
        return atomicAdd(view_.appended, count);
#else
        return __atomic_fetch_add(view_.appended, count, __ATOMIC_RELAXED);
#endif
    }

    // Returns false and drops the value if there is no room, as there never is at a fixed size.
    __host__ __device__ bool push_back(const T& value) const {
        const counter slot = claim(1);
        if (slot < view_.capacity) view_.data[slot] = value;
        return slot < view_.capacity;
    }

private:
    vector_view<T, Count> view_;
};

// The elements that a view holds at this moment. Its size is read once, and cannot change.
template <class T>
struct device_array : device_vector<T> {
    __host__ __device__ explicit device_array(vector_view<T> view)
        : device_vector<T>({view.data, device_vector<T>(view).size()}) {}
};

// Rows can grow, but their number cannot. A full row's size goes on counting.
template <class T>
class jagged_device_vector {
public:
    __host__ __device__ explicit jagged_device_vector(jagged_view<T> view) : view_(view) {}

    __host__ __device__ std::size_t size() const { return view_.row_count; }
    __host__ __device__ device_vector<T, int> operator[](std::size_t i) const {
        row_view<T>& row = view_.rows[i];
        return device_vector<T, int>({row.values, std::size_t(row.capacity), &row.size});
    }

private:
    jagged_view<T> view_;
};

}  // namespace containers
