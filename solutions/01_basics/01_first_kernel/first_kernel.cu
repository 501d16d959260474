// Multiply every element of an array by a number, on the GPU.

#include "workbook/cuda/check.hpp"

constexpr int block_size = 256;

// BEGIN your code
// Every thread of a launch runs this function, with the same arguments.
__global__ void scale(float* values, int count, float factor) {
    // The threads of all earlier blocks come first, then the earlier threads of this one.
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    // The last block usually has more threads than there are elements left.
    if (i < count) values[i] *= factor;
}
// END your code

// `values` points to `count` floats in the GPU's memory. `count` is at least 1.
void scale_on_device(float* values, int count, float factor) {
    // BEGIN your code
    // Integer division rounds down, which would leave the last few elements without a thread.
    const int block_count = (count + block_size - 1) / block_size;
    // END your code
    scale<<<block_count, block_size>>>(values, count, factor);

    check(cudaGetLastError());       // was the launch accepted?
    check(cudaDeviceSynchronize());  // did the kernel run to its end?
}
