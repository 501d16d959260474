// Containers that the host fills in place. In pinned or managed memory, kernels can use them too.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "containers/resources.hpp"
#include "containers/views.hpp"

namespace containers {

// A copy of a std::pmr::vector silently goes to the default resource, where no kernel can reach it.
// With this allocator it stays where the original is.
template <class T>
struct allocator : std::pmr::polymorphic_allocator<T> {
    allocator() = default;

    allocator(std::pmr::memory_resource* resource) : std::pmr::polymorphic_allocator<T>(resource) {
        require_host_access(*resource, "a vector or an array");
    }

    template <class U>
    allocator(const std::pmr::polymorphic_allocator<U>& other)
        : std::pmr::polymorphic_allocator<T>(other) {}

    allocator select_on_container_copy_construction() const { return *this; }
};

template <class T>
using vector = std::vector<T, allocator<T>>;

// Rows take the outer vector's resource. Each is an allocation; a jagged_buffer needs only one.
template <class T>
using jagged_vector = vector<vector<T>>;

// Its size is fixed at construction, so its views stay valid for as long as it lives.
template <class T>
class array : private vector<T> {
    using base = containers::vector<T>;

public:
    array(std::size_t size, std::pmr::memory_resource* resource) : base(size, resource) {}
    array(array&&) noexcept = default;

    using base::begin, base::end, base::data, base::size, base::operator[];
};

// A kernel cannot read a std::vector, so a jagged_vector needs an array of views of its rows. This
// owns that array, and must outlive the kernel.
template <class T>
class jagged_data {
public:
    explicit jagged_data(jagged_vector<T>& owner)
        : rows_(owner.size(), owner.get_allocator().resource()) {
        for (std::size_t i = 0; i < owner.size(); ++i)
            rows_[i] = {owner[i].data(), as_int(owner[i].size()), as_int(owner[i].size())};
    }

    jagged_view<T> view() const& { return {rows_.data(), as_int(rows_.size()), nullptr}; }
    jagged_view<T> view() && = delete;

private:
    mutable array<row_view<T>> rows_;  // kernels count their appends there
};

}  // namespace containers
