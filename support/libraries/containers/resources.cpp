#include "containers/resources.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <utility>

#include "memory/check.hpp"

namespace containers {
namespace {

// What every CUDA allocation promises.
constexpr std::size_t cuda_alignment = 256;

}  // namespace

cuda_resource::cuda_resource(memory::placement what, std::string name, memory::pool* cache,
                             cudaStream_t stream)
    : what_(what), name_(std::move(name)), cache_(cache), stream_(stream) {}

memory::block_handle cuda_resource::take(std::size_t size_bytes) const {
    try {
        return memory::allocate(what_, size_bytes, name_, stream_, cache_);
    } catch (const memory::cuda_error& error) {
        if (error.status() != cudaErrorMemoryAllocation) throw;
        throw out_of_memory(error.what());
    } catch (const std::runtime_error& over_managed_budget) {
        throw out_of_memory(over_managed_budget.what());
    }
}

void* cuda_resource::do_allocate(std::size_t size_bytes, std::size_t alignment) {
    const std::size_t slack_bytes = alignment > cuda_alignment ? alignment - cuda_alignment : 0;
    if (size_bytes > PTRDIFF_MAX - slack_bytes) {
        throw out_of_memory("'" + name_ + "' asked for " + std::to_string(size_bytes) +
                            " bytes. Was a count negative?");
    }
    // Even a request for nothing must get an address of its own.
    memory::block_handle block = take(std::max<std::size_t>(size_bytes, 1) + slack_bytes);
    const auto address = reinterpret_cast<std::uintptr_t>(block->data());
    void* start = block->data() + (alignment - address % alignment) % alignment;

    const std::scoped_lock guard(lock_);
    blocks_.emplace(start, std::move(block));
    return start;
}

void cuda_resource::do_deallocate(void* start, std::size_t, std::size_t) {
    std::unique_lock guard(lock_);
    const auto freed = blocks_.extract(start);
    guard.unlock();  // before the block goes, since freeing waits for the GPU
}

void* counting_resource::do_allocate(std::size_t size_bytes, std::size_t alignment) {
    const std::scoped_lock guard(allocating_);
    if (size_bytes > limit_bytes_ - live_bytes_) {
        throw out_of_memory(std::to_string(size_bytes) + " bytes were asked for, and " +
                            std::to_string(live_bytes_) + " of the " +
                            std::to_string(limit_bytes_) +
                            " allowed are in use. Free some, or raise the limit.");
    }
    void* start = upstream_.allocate(size_bytes, alignment);
    ++allocation_count_;
    live_bytes_ += size_bytes;
    return start;
}

void counting_resource::do_deallocate(void* start, std::size_t size_bytes, std::size_t alignment) {
    upstream_.deallocate(start, size_bytes, alignment);
    live_bytes_ -= size_bytes;
}

void require_host_access(const std::pmr::memory_resource& resource, const char* user) {
    if (const auto* counting = dynamic_cast<const counting_resource*>(&resource)) {
        return require_host_access(counting->upstream(), user);
    }
    const auto* cuda = dynamic_cast<const cuda_resource*>(&resource);
    if (cuda == nullptr || cuda->what() != memory::placement::device) return;
    throw std::invalid_argument(std::string(user) +
                                " was given device memory, which the host cannot touch. Use "
                                "pinned or managed memory, or a buffer and a stream's copier.");
}

int as_int(std::size_t count) {
    if (count <= INT_MAX) return static_cast<int>(count);
    throw std::length_error("a jagged container cannot have " + std::to_string(count) +
                            " rows, or elements in a row. Was the count negative?");
}

}  // namespace containers
