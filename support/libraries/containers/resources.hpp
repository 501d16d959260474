// Memory resources. Each is a std::pmr::memory_resource, so where a container lives is chosen at
// run time. Any thread may use them, and they must outlive what they have allocated.
#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory_resource>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>

#include "memory/pool.hpp"

namespace containers {

// A std::bad_alloc that says what was wanted, and what to try.
class out_of_memory : public std::bad_alloc {
public:
    explicit out_of_memory(const std::string& text) : text_(text) {}
    const char* what() const noexcept override { return text_.what(); }

private:
    std::runtime_error text_;  // which, unlike a string, is copied without allocating
};

// Ordinary host memory. It needs no GPU, and kernels cannot use it.
inline std::pmr::memory_resource& host_resource() {
    return *std::pmr::new_delete_resource();
}

// Pinned, device or managed memory, on the current device.
class cuda_resource final : public std::pmr::memory_resource {
public:
    // Traces and errors call the allocations by `name`. With a `cache`, freed memory is used again,
    // and all work on the memory must be in `stream`.
    explicit cuda_resource(memory::placement what, std::string name = "container",
                           memory::pool* cache = nullptr, cudaStream_t stream = nullptr);

    memory::placement what() const { return what_; }

private:
    void* do_allocate(std::size_t size_bytes, std::size_t alignment) override;
    void do_deallocate(void* start, std::size_t size_bytes, std::size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    memory::block_handle take(std::size_t size_bytes) const;

    memory::placement what_;
    std::string name_;
    memory::pool* cache_;
    cudaStream_t stream_;
    std::mutex lock_;
    // Kept here, since the host cannot write a header into device memory.
    std::map<void*, memory::block_handle> blocks_;
};

// Passes requests on and counts them, which exposes leaks. It refuses those past a limit.
class counting_resource final : public std::pmr::memory_resource {
public:
    explicit counting_resource(memory_resource& upstream, std::size_t limit_bytes = SIZE_MAX)
        : upstream_(upstream), limit_bytes_(limit_bytes) {}

    const memory_resource& upstream() const { return upstream_; }
    std::size_t allocation_count() const { return allocation_count_; }  // since the start
    std::size_t live_bytes() const { return live_bytes_; }

private:
    void* do_allocate(std::size_t size_bytes, std::size_t alignment) override;
    void do_deallocate(void* start, std::size_t size_bytes, std::size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    memory_resource& upstream_;
    std::size_t limit_bytes_;
    std::mutex allocating_;
    std::atomic<std::size_t> allocation_count_ = 0;
    std::atomic<std::size_t> live_bytes_ = 0;
};

// Throws std::invalid_argument, naming `user`, if this is one of the above and gives device memory.
void require_host_access(const std::pmr::memory_resource& resource, const char* user);

// A jagged_view counts in int. Throws std::length_error if `count` does not fit in one.
int as_int(std::size_t count);

}  // namespace containers
