#include "pixeltrack/modules/workspace.hpp"

#include <algorithm>

namespace pixeltrack {

workspace::workspace(buffer_home home)
    : home_(home),
      bytes_(home.variant, memory::usage::device_only, "workspace", home.stream, home.pool) {
    if (home.stream == nullptr) last_turn_.emplace();
}

void workspace::make_room(std::size_t size_bytes, cudaStream_t stream) {
    const std::scoped_lock guard(lock_);
    if (size_bytes <= bytes_.size() && overflow_.empty()) return;

    if (last_turn_) last_turn_->wait();
    overflow_.clear();
    ++version_;
    if (size_bytes == 0) return;
    // The host never touches these pages, so they need sending to the device only once.
    if (bytes_.reserve(std::max(size_bytes, most_used_bytes_))) bytes_.to_device(stream);
}

workspace::turn::turn(workspace& space, cudaStream_t stream)
    : space_(space), guard_(space.lock_), stream_(stream) {
    if (space_.last_turn_) space_.last_turn_->hold_back(stream_);
}

// A destructor cannot throw. If this fails, so does the lane's next wait, and that reports it.
workspace::turn::~turn() {
    if (space_.last_turn_) cudaEventRecord(space_.last_turn_->get(), stream_);
}

std::byte* workspace::turn::scratch_bytes(std::string_view name, std::size_t size_bytes) {
    constexpr std::size_t alignment = 256;  // as cudaMalloc's
    const std::size_t first = (used_bytes_ + alignment - 1) / alignment * alignment;
    used_bytes_ = first + size_bytes;
    space_.most_used_bytes_ = std::max(space_.most_used_bytes_, used_bytes_);
    if (used_bytes_ <= space_.bytes_.size()) return space_.bytes_.device() + first;

    const buffer_home& home = space_.home_;
    auto& apart =
        space_.overflow_.emplace_back(home.variant, memory::usage::device_only, size_bytes,
                                      std::string(name), home.stream, home.pool);
    apart.to_device(stream_);
    return apart.device();
}

}  // namespace pixeltrack
