// An owner of managed memory, which lends it to a stream and takes it back.

#include <stdexcept>
#include <utility>

#include "managed_block.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // prefetch(start, size_bytes, processor, stream)

[[maybe_unused]] constexpr int gpu = 0;

// BEGIN your code
// TODO: keep the promises that managed_block.hpp makes for these seven functions.

managed_block::managed_block(std::size_t size_bytes, member_finder find_members)
    : state_{nullptr, size_bytes, find_members, false} {
    check(cudaMallocManaged(&state_.data, size_bytes));
}

managed_block::~managed_block() {}

managed_block::managed_block(managed_block&& other) noexcept : state_(other.state_) {}

managed_block& managed_block::operator=(managed_block&& other) noexcept {
    state_ = other.state_;
    return *this;
}

void* managed_block::host() const {
    return state_.data;
}

void managed_block::lend([[maybe_unused]] cudaStream_t stream) {}

void managed_block::take_back(cudaStream_t stream) {
    check(cudaStreamSynchronize(stream));
}
// END your code
