// Multiply every element of an array by a number, on the GPU.

#include "workbook/cuda/check.hpp"

constexpr int block_size = 256;

// BEGIN your code
// Every thread of a launch runs this function, with the same arguments.
__global__ void scale(float* values, int count, float factor) {
    // TODO: have each thread scale one element, and no thread touch anything else.
}
// END your code

// `values` points to `count` floats in the GPU's memory. `count` is at least 1.
void scale_on_device(float* values, int count, float factor) {
    // BEGIN your code
    // TODO: launch enough blocks for every element to have a thread.
    const int block_count = 1;
    // END your code
    scale<<<block_count, block_size>>>(values, count, factor);

    check(cudaGetLastError());       // was the launch accepted?
    check(cudaDeviceSynchronize());  // did the kernel run to its end?
}
