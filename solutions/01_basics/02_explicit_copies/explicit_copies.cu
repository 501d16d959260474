// Add two arrays that live on the host, using the GPU.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"  // block_size and blocks_for(count)

// All three pointers must lead to the GPU's memory.
__global__ void add(const float* a, const float* b, float* sum, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) sum[i] = a[i] + b[i];
}

// `a`, `b` and `sum` each point to `count` floats of ordinary host memory.
// On return `sum` holds the results, and the GPU holds nothing of ours.
void add_vectors(const float* a, const float* b, float* sum, int count) {
    // BEGIN your code
    const std::size_t size_bytes = count * sizeof(float);
    float* device_a = nullptr;
    float* device_b = nullptr;
    float* device_sum = nullptr;
    check(cudaMalloc(&device_a, size_bytes));
    check(cudaMalloc(&device_b, size_bytes));
    check(cudaMalloc(&device_sum, size_bytes));

    // Only the inputs go out: the kernel overwrites all of device_sum without reading it.
    check(cudaMemcpy(device_a, a, size_bytes, cudaMemcpyHostToDevice));
    check(cudaMemcpy(device_b, b, size_bytes, cudaMemcpyHostToDevice));

    add<<<blocks_for(count), block_size>>>(device_a, device_b, device_sum, count);
    check(cudaGetLastError());

    // This copy queues behind the kernel and blocks the host, so it is also our wait.
    check(cudaMemcpy(sum, device_sum, size_bytes, cudaMemcpyDeviceToHost));

    check(cudaFree(device_a));
    check(cudaFree(device_b));
    check(cudaFree(device_sum));
    // END your code
}
