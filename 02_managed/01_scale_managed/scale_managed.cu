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
// TODO: use one array for both sides, and no copies.
float* allocate_values(int count) {
    return new float[count];
}

void free_values(float* values) {
    delete[] values;
}

void scale_values(float* values, int count, float factor) {
    const std::size_t size_bytes = count * sizeof(float);
    float* device_values = nullptr;
    check(cudaMalloc(&device_values, size_bytes));
    check(cudaMemcpy(device_values, values, size_bytes, cudaMemcpyHostToDevice));

    scale<<<blocks_for(count), block_size>>>(device_values, count, factor);
    check(cudaGetLastError());

    check(cudaMemcpy(values, device_values, size_bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(device_values));
}
// END your code
