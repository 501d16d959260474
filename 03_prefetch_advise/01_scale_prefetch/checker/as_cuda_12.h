// Hides the prefetch that CUDA 12 lacks. The simulator's own headers accept both forms.
#pragma once

#include <cuda_runtime.h>

#undef CUDART_VERSION
#undef CUDA_VERSION
#undef __CUDACC_VER_MAJOR__
#define CUDART_VERSION 12090
#define CUDA_VERSION 12090
#define __CUDACC_VER_MAJOR__ 12

inline cudaError_t cudaMemPrefetchAsync_in_cuda_12(const void* start, size_t size_bytes, int device,
                                                   cudaStream_t stream = nullptr) {
    return cudaMemPrefetchAsync(start, size_bytes, device, stream);
}
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_in_cuda_12
