// An owner of managed memory, which lends it to a stream and takes it back.

#include <stdexcept>
#include <utility>

#include "managed_block.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // prefetch(start, size_bytes, processor, stream)

[[maybe_unused]] constexpr int gpu = 0;

// BEGIN your code

managed_block::managed_block(std::size_t size_bytes, member_finder find_members)
    : state_{nullptr, size_bytes, find_members, false} {
    // The default, cudaMemAttachGlobal, would let any running kernel lock the host out.
    check(cudaMallocManaged(&state_.data, size_bytes, cudaMemAttachHost));
}

managed_block::~managed_block() {
    if (state_.data != nullptr) check(cudaFree(state_.data));
}

managed_block::managed_block(managed_block&& other) noexcept
    : state_(std::exchange(other.state_, {})) {}

managed_block& managed_block::operator=(managed_block&& other) noexcept {
    // `taken` leaves with the old memory, and frees it. This is safe if `other` is this block too.
    managed_block taken(std::move(other));
    std::swap(state_, taken.state_);
    return *this;
}

void* managed_block::host() const {
    if (state_.is_lent) throw std::logic_error("this memory is lent to a stream");
    return state_.data;
}

void managed_block::lend(cudaStream_t stream) {
    if (state_.data == nullptr) return;
    // The members live in this block's memory, so they go while it is still the host's.
    for (managed_block* member : members()) member->lend(stream);
    state_.is_lent = true;
    check(cudaStreamAttachMemAsync(stream, state_.data, 0, cudaMemAttachSingle));
    // Attaching says who may use the pages. It moves none of them.
    prefetch(state_.data, state_.size_bytes, gpu, stream);
}

void managed_block::take_back(cudaStream_t stream) {
    if (state_.data == nullptr) return;
    // Left attached to the stream, it would be locked again by that stream's next kernel.
    check(cudaStreamAttachMemAsync(stream, state_.data, 0, cudaMemAttachHost));
    check(cudaStreamSynchronize(stream));
    state_.is_lent = false;
    // Only now can the host read where the members are.
    for (managed_block* member : members()) member->take_back(stream);
}
// END your code
