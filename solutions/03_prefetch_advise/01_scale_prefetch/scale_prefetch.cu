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

    // Ask for the ability, not for the platform's name: Windows, WSL and most Jetsons all lack it.
    int can_prefetch = 0;
    check(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, device));
    if (can_prefetch == 0) return;

#if CUDART_VERSION >= 13000  // the other form does not even compile, so `if` would not do
    const cudaMemLocation gpu = {cudaMemLocationTypeDevice, device};
    check(cudaMemPrefetchAsync(start, size_bytes, gpu, 0, nullptr));
#else
    check(cudaMemPrefetchAsync(start, size_bytes, device, nullptr));
#endif
    // END your code
}

// Both arrays are managed, and hold `count` floats.
void scale_vector(const float* input, float* output, int count, float factor) {
    // BEGIN your code
    prefetch_to_gpu(input, count * sizeof(float));
    // This transfers nothing. It creates the pages, which the kernel would otherwise fault for.
    prefetch_to_gpu(output, count * sizeof(float));
    // END your code
    scale<<<blocks_for(count), block_size>>>(input, output, count, factor);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
