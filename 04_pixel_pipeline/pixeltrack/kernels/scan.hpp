// The middle of "count, scan, fill": turns how many items each group has into where it starts.
#pragma once

#include <cuda_runtime.h>

#include "pixeltrack/kernels/arrays.hpp"

namespace pixeltrack {

// The scratch that a scan of up to `count` values needs.
std::size_t scan_scratch_bytes(std::size_t count);

// Replaces each value by the sum of those before it: 3 1 4 0 becomes 0 3 4 8. A sum too large for
// 32 bits stays at the largest, so that it cannot pass for a small one.
void exclusive_scan(std::uint32_t* values, std::size_t count, scan_scratch scratch,
                    cudaStream_t stream);

}  // namespace pixeltrack
