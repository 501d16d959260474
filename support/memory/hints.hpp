// Prefetch and advice for managed memory, spelled the same under CUDA 12 and 13.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "memory/usage.hpp"

namespace memory {

// A processor is a device's ordinal, or this.
inline constexpr int host_processor = cudaCpuDeviceId;

// The device that this thread's allocations and launches go to.
int current_device();

// Whether pages move on demand, so that host and device may use managed memory at the same time.
// False on Kepler, WSL and most Jetsons, where the two functions below fail.
bool has_demand_paging(int device);

// Queues a move of the range's pages to `processor`. The range must not be empty.
[[nodiscard]] cudaError_t prefetch(const void* start, std::size_t size_bytes, int processor,
                                   cudaStream_t stream);

// Tells the driver how the range will be used by the host and by `device`. Moves nothing.
[[nodiscard]] cudaError_t advise_for(usage use, const void* start, std::size_t size_bytes,
                                     int device);

}  // namespace memory
