// Hides the prefetch that CUDA 12 lacks. The simulator's own headers accept both forms.
#pragma once

#include <cuda_runtime.h>

#undef CUDART_VERSION
#undef CUDA_VERSION
#undef __CUDACC_VER_MAJOR__
#define CUDART_VERSION 12090
#define CUDA_VERSION 12090
#define __CUDACC_VER_MAJOR__ 12

cudaError_t cudaMemPrefetchAsync_in_cuda_12(const void*, size_t, int, cudaStream_t = nullptr);
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_in_cuda_12
