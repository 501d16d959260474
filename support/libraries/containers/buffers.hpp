// Owners of uninitialised memory of any kind, device memory included. Each makes one allocation.
// A new buffer is ready in the order of its copier's stream. Wait for its work before freeing it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>
#include <vector>

#include "containers/copier.hpp"
#include "containers/resources.hpp"
#include "containers/views.hpp"
#include "memory/check.hpp"

namespace containers {

// A fixed buffer is always full. A resizable one starts empty, and kernels append to it.
enum class sizing : std::uint8_t { fixed, resizable };

// One allocation: [ header | padding | elements ]
template <class Header, class T>
class headed_block {
    static_assert(std::is_trivially_copyable_v<T>, "a buffer's elements are copied as bytes");
    static constexpr std::size_t alignment = std::max(alignof(Header), alignof(T));

public:
    headed_block(std::size_t header_count, std::size_t count, std::pmr::memory_resource& resource,
                 const copier& via)
        : offset_bytes_((header_count * sizeof(Header) + alignment - 1) / alignment * alignment) {
        if (via.is_on_host()) require_host_access(resource, "a buffer with the host's copier");
        const std::size_t size_bytes =
            offset_bytes_ + memory::bytes_for(count, sizeof(T), "container");
        if (size_bytes == 0) return;
        start_ = {
            static_cast<std::byte*>(resource.allocate(size_bytes, alignment)),
            [=, &resource](void* start) { resource.deallocate(start, size_bytes, alignment); }};
    }

    // Each is null if there is none.
    Header* header() const {
        return offset_bytes_ != 0 ? reinterpret_cast<Header*>(start_.get()) : nullptr;
    }
    T* elements() const {
        return start_ ? reinterpret_cast<T*>(start_.get() + offset_bytes_) : nullptr;
    }

private:
    std::size_t offset_bytes_;
    std::unique_ptr<std::byte, std::function<void(void*)>> start_;
};

template <class T>
class vector_buffer {
public:
    vector_buffer(std::size_t capacity, sizing how, std::pmr::memory_resource& resource,
                  const copier& via)
        : block_(how == sizing::resizable ? 1 : 0, capacity, resource, via), capacity_(capacity) {
        clear(via);
    }

    // Empties a resizable buffer.
    void clear(const copier& via) {
        if (block_.header() != nullptr) via.set(block_.header(), 0, sizeof(counter));
    }

    vector_view<T> view() const {
        return {block_.elements(), block_.elements() != nullptr ? capacity_ : 0, block_.header()};
    }

private:
    headed_block<counter, T> block_;
    std::size_t capacity_;
};

// Its header is the rows' views. They lie together, so one small copy reads all the sizes.
template <class T>
class jagged_buffer {
public:
    jagged_buffer(std::span<const std::size_t> capacities, sizing how,
                  std::pmr::memory_resource& resource, const copier& via)
        : block_(capacities.size(), total_of(capacities), resource, via), how_(how) {
        T* next = block_.elements();
        for (const std::size_t capacity : capacities) {
            rows_.push_back({next, is_resizable() ? 0 : as_int(capacity), as_int(capacity)});
            next += capacity;
        }
        clear(via);
    }

    // Empties every row of a resizable buffer.
    void clear(const copier& via) { via.copy(block_.header(), rows_.data(), table_bytes()); }

    jagged_view<T> view() const { return {block_.header(), as_int(rows_.size()), nullptr}; }

    // The host's copy of the rows' views, as they start.
    const std::vector<row_view<T>>& rows() const { return rows_; }
    std::size_t table_bytes() const { return rows_.size() * sizeof(row_view<T>); }
    bool is_resizable() const { return how_ == sizing::resizable; }

private:
    static std::size_t total_of(std::span<const std::size_t> capacities) {
        std::size_t total = 0;
        for (const std::size_t each : capacities) total += as_int(each);
        return total;
    }

    headed_block<row_view<T>, T> block_;
    sizing how_;
    std::vector<row_view<T>> rows_;
};

}  // namespace containers
