// Move managed memory to the GPU before a kernel asks for it.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

__global__ void scale(const float* input, float* output, int count, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) output[i] = input[i] * factor;
}

// Queues a move of these bytes to the current GPU, in the default stream. Does nothing where the
// GPU cannot prefetch: a hint is never needed for a right result.
void prefetch_to_gpu([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size_bytes) {
    int device = 0;
    check(cudaGetDevice(&device));
    // BEGIN your code
    // TODO: do as the comment above says, on CUDA 12 and on CUDA 13.
    // END your code
}

// Both arrays are managed, and hold `count` floats.
void scale_vector(const float* input, float* output, int count, float factor) {
    // BEGIN your code
    // TODO: spare the kernel every page fault.
    // END your code
    scale<<<blocks_for(count), block_size>>>(input, output, count, factor);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
