// The typed face of a managed_block: it constructs and destroys the elements, and finds their
// members. A struct that holds managed pointers lists them in list_members.
#pragma once

#include <new>
#include <type_traits>

#include "../managed_block.hpp"

template <class T>
class managed_pointer {
public:
    managed_pointer() = default;

    explicit managed_pointer(int count)
        : block(count * sizeof(T), std::is_class_v<T> ? find_members : nullptr) {
        T* elements = host();
        for (int i = 0; i < count; ++i) new (elements + i) T;
    }

    managed_pointer& operator=(managed_pointer&& other) noexcept {
        if (this == &other) return *this;
        destroy_elements();
        block = static_cast<managed_block&&>(other.block);
        return *this;
    }

    ~managed_pointer() { destroy_elements(); }

    T* host() const { return static_cast<T*>(block.host()); }
    __host__ __device__ T* data() const { return static_cast<T*>(block.data()); }
    __host__ __device__ int size() const { return block.size_bytes() / sizeof(T); }

    managed_block block;

private:
    void destroy_elements() {
        if constexpr (std::is_class_v<T>) {
            for (int i = 0; i < size(); ++i) data()[i].~T();
        }
    }

    static std::vector<managed_block*> find_members([[maybe_unused]] void* data,
                                                    [[maybe_unused]] std::size_t size_bytes) {
        std::vector<managed_block*> found;
        if constexpr (std::is_class_v<T>) {
            for (std::size_t i = 0; i < size_bytes / sizeof(T); ++i) {
                static_cast<T*>(data)[i].list_members(found);
            }
        }
        return found;
    }
};
