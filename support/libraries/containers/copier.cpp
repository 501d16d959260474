#include "containers/copier.hpp"

#include <cstring>
#include <utility>

#include "memory/check.hpp"
#include "memory/hints.hpp"

namespace containers {

// CUDA works out each direction from the pointers. A copy between two device buffers also writes a
// size, which comes from the host, so no one direction would serve.
void copier::copy(void* to, const void* from, std::size_t size_bytes) const {
    if (size_bytes == 0) return;
    if (stream_) {
        memory::check(cudaMemcpyAsync(to, from, size_bytes, cudaMemcpyDefault, *stream_),
                      "copying a container");
    } else {
        std::memmove(to, from, size_bytes);
    }
}

void copier::fetch(void* to, const void* from, std::size_t size_bytes) const {
    copy(to, from, size_bytes);
    wait();
}

void copier::set(void* to, int byte, std::size_t size_bytes) const {
    if (size_bytes == 0) return;
    if (stream_) {
        memory::check(cudaMemsetAsync(to, byte, size_bytes, *stream_),
                      "setting a container in a stream, which needs memory from CUDA,");
    } else {
        std::memset(to, byte, size_bytes);
    }
}

void copier::prefetch(const void* start, std::size_t size_bytes, int processor) const {
    if (!stream_ || size_bytes == 0) return;
    cudaPointerAttributes found = {};
    memory::check(cudaPointerGetAttributes(&found, start), "asking where a container is");
    if (found.type != cudaMemoryTypeManaged) return;
    if (!memory::has_demand_paging(memory::current_device())) return;
    memory::check(memory::prefetch(start, size_bytes, processor, *stream_),
                  "prefetching a container");
}

void copier::wait() const {
    if (stream_) memory::check(cudaStreamSynchronize(*stream_), "waiting for a container's copy");
}

pending::pending(const copier& via, std::shared_ptr<const void> source)
    : source_(std::move(source)) {
    if (via.is_on_host()) return;
    end_ = std::make_unique<memory::order_event>();
    end_->record(via.stream());
}

// A destructor cannot throw. If the wait fails, so does the next CUDA call, which reports it.
pending::~pending() {
    if (end_) cudaEventSynchronize(end_->get());
}

void pending::wait() {
    if (end_) std::exchange(end_, nullptr)->wait();
}

}  // namespace containers
