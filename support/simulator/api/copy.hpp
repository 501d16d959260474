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
    bool is_by_kernel = false;  // which can reach variables, and its own heap
};

// What a fill repeats: the low 1, 2 or 4 bytes of `value`.
struct fill_pattern {
    unsigned value;
    unsigned size_bytes;
};

// Work that nothing waits for, in a stream like `target`. A fill uses only `box.to`.
stream_task copy_task(const copy_request& box, const stream& target, site_id site);
stream_task fill_task(const copy_request& box, fill_pattern pattern, const stream& target,
                      site_id site);

// The whole call, for the driver API. With no stream it is like cudaMemset.
cudaError_t fill_words(void* to, fill_pattern pattern, std::size_t count,
                       std::optional<cudaStream_t> stream = {});

// As cudaMemcpy does it, and as cudaMemcpyAsync does.
void copy_blocking(const copy_request& request);
void copy_async(const copy_request& request, cudaStream_t stream);

}  // namespace sim
