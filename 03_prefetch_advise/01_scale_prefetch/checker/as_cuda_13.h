// Hides the prefetches that CUDA 13 removed. The simulator's own headers accept every form.
#pragma once

#include <cuda_runtime.h>

cudaError_t cudaMemPrefetchAsync_in_cuda_13(const void*, size_t, cudaMemLocation, unsigned,
                                            cudaStream_t = nullptr);
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_in_cuda_13
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync_v2_is_not_in_cuda_13
