// The simulator's CUDA runtime API. simcc includes this in every .cu file, as nvcc does its own.
// Whatever is not declared here is not supported, so the compiler refuses it by name.
#pragma once

#define CUDART_VERSION 13000
#define CUDARTAPI
#define CUDART_CB

// The helper headers of NVIDIA's samples test these to learn that the runtime API is there.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__

#ifdef __CUDACC__
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__

// simcc's rewriter acts on these words, so each must come out of the preprocessor as itself.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ inline
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

#include "cudasim/api.h"
#include "cudasim/vectors.h"

#ifdef __cplusplus
#include "cudasim/graphs.h"
#include "cudasim/kernels.h"
#include "cudasim/overloads.h"
#include "cudasim/textures.h"
#endif

#ifdef __CUDACC__
// Course code leans on the standard headers that nvcc brings in.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

#include "cudasim/atomics.h"
#include "cudasim/device_math.h"
#include "cudasim/directed_rounding.h"
#include "cudasim/rewriting.h"
#include "cudasim/threads.h"
#endif
