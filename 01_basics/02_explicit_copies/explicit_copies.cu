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
    // TODO: give the kernel arrays that it can reach, holding the inputs.

    add<<<blocks_for(count), block_size>>>(a, b, sum, count);
    // TODO: stop if the launch was refused.

    // TODO: get the results into `sum`, and leave nothing allocated.
    // END your code
}
