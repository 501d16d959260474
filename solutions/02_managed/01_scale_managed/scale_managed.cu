// Scale a host array on the GPU, without writing a copy.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

__global__ void scale(float* values, int count, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= factor;
}

// The checker gets its array from allocate_values, fills it on the host, calls scale_values, reads
// the results on the host at once, and hands the array to free_values.
// BEGIN your code
// This only reserves addresses. Each page comes to exist on the side that touches it first.
float* allocate_values(int count) {
    float* values = nullptr;
    check(cudaMallocManaged(&values, count * sizeof(float)));
    return values;
}

void free_values(float* values) {
    check(cudaFree(values));
}

void scale_values(float* values, int count, float factor) {
    scale<<<blocks_for(count), block_size>>>(values, count, factor);
    check(cudaGetLastError());

    // The copy back used to wait for the kernel. Without it, the wait must be written out.
    check(cudaDeviceSynchronize());
}
// END your code
