// Let the host and the GPU each scale their own managed array, at the same time.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

__global__ void scale(float* values, int count, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= factor;
}

// Each part is a managed allocation of its own, of `count` floats.
void scale_both(float* gpu_part, float* host_part, int count, float factor) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream));

    // BEGIN your code
    // TODO: make the host's loop legal where concurrentManagedAccess is 0.
    // END your code

    scale<<<blocks_for(count), block_size, 0, stream>>>(gpu_part, count, factor);
    check(cudaGetLastError());
    for (int i = 0; i < count; ++i) host_part[i] *= factor;

    check(cudaStreamSynchronize(stream));
    check(cudaStreamDestroy(stream));
}
