// Compute y = a * x + y, where x and y start from formulas.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

// These two are compiled for both sides, so host code and kernels can call them.
__host__ __device__ float first_x(int i) {
    return i % 1000;
}

__host__ __device__ float first_y(int i) {
    return i % 7 + 1;
}

__global__ void multiply_add(float a, const float* x, float* y, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) y[i] += a * x[i];
}

// BEGIN your code
__global__ void fill(float* x, float* y, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    x[i] = first_x(i);
    y[i] = first_y(i);
}

// No wait is needed here: multiply_add follows in the same stream.
void initialise(float* x, float* y, int count) {
    fill<<<blocks_for(count), block_size>>>(x, y, count);
    check(cudaGetLastError());
}
// END your code

// `x` and `y` are fresh managed memory, which nobody has touched.
void compute(float a, float* x, float* y, int count) {
    initialise(x, y, count);
    multiply_add<<<blocks_for(count), block_size>>>(a, x, y, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
