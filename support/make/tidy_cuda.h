// Lets clang-tidy read a .cu file as C++, with the simulator's headers and no CUDA keywords.
#pragma once

#define __CUDACC__
#include <cuda_runtime.h>

#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
