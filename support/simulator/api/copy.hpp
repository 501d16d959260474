// Every copy, in the one form that covers them all: a box of bytes.
#pragma once

#include "simulator/api/call.hpp"

namespace sim {

struct box_layout {
    std::uintptr_t address;
    std::uint64_t row_pitch = 0;
    std::uint64_t slice_pitch = 0;
};

struct copy_request {
    box_layout to;
    box_layout from;
    cudaMemcpyKind kind;
    std::uint64_t width_bytes;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;
    bool names_symbol = false;
};

// As cudaMemcpy does it, and as cudaMemcpyAsync does.
void copy_blocking(const copy_request& request);
void copy_async(const copy_request& request, cudaStream_t stream);

}  // namespace sim
