// Count the values above a threshold. This often works, which is the trouble with it.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

// atomicAdd lets many threads add to one number without losing any of their updates.
__global__ void count_values(const float* values, int count, float threshold, int* total) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count && values[i] > threshold) atomicAdd(total, 1);
}

// `values` is managed memory. `stream` is the caller's, made with cudaStreamNonBlocking.
int count_above(const float* values, int count, float threshold, cudaStream_t stream) {
    int* total = nullptr;
    check(cudaMallocManaged(&total, sizeof(int)));

    // BEGIN your code
    // TODO: make certain that `total` is cleared, then counted, then read.
    check(cudaMemsetAsync(total, 0, sizeof(int)));
    count_values<<<blocks_for(count), block_size, 0, stream>>>(values, count, threshold, total);
    check(cudaGetLastError());
    const int result = *total;
    // END your code

    check(cudaFree(total));
    return result;
}
