// Moves bytes, at once on the host or in a stream's order. copy.hpp builds the typed copies on it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <optional>

#include "memory/stream.hpp"

namespace containers {

class copier {
public:
    // With memcpy and no CUDA call, for memory that the host can touch.
    copier() = default;

    // In the order of `stream`, between any two kinds of memory.
    explicit copier(cudaStream_t stream) : stream_(stream) {}

    bool is_on_host() const { return !stream_; }
    cudaStream_t stream() const { return stream_.value_or(nullptr); }

    // A size of 0 is allowed throughout, and makes no call.
    void copy(void* to, const void* from, std::size_t size_bytes) const;
    void fetch(void* to, const void* from, std::size_t size_bytes) const;  // copies, and waits
    void set(void* to, int byte, std::size_t size_bytes) const;

    // Does nothing unless this is managed memory and the GPU takes page faults. `processor` is a
    // device's number or memory::host_processor.
    void prefetch(const void* start, std::size_t size_bytes, int processor) const;

    void wait() const;

private:
    std::optional<cudaStream_t> stream_;
};

// A copy that may still be under way. It waits when it is destroyed, so that a forgotten wait costs
// time and not results. Keep it for as long as the host has other work.
class [[nodiscard]] pending {
public:
    // Of all that has been queued so far. It keeps alive the `source` that those copies read.
    pending(const copier& via, std::shared_ptr<const void> source);
    pending(pending&&) noexcept = default;
    ~pending();

    void wait();

private:
    std::unique_ptr<memory::order_event> end_;
    std::shared_ptr<const void> source_;
};

}  // namespace containers
