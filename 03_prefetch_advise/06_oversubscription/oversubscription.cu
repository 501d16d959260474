// Advance more particles than the GPU can hold.

#include "particle.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // prefetch(start, size_bytes, processor)
#include "workbook/cuda/launch.hpp"

// A spring pulls each particle towards 0.
__global__ void kick(particle* particles, int count, float time_step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) particles[i].velocity -= particles[i].position * time_step;
}

__global__ void drift(particle* particles, int count, float time_step) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) particles[i].position += particles[i].velocity * time_step;
}

// `particles` is managed. Each must be kicked, and then drift. Returns when all have.
void take_step(particle* particles, int count, float time_step) {
    // BEGIN your code
    // TODO: bring each page to the GPU only once.
    kick<<<blocks_for(count), block_size>>>(particles, count, time_step);
    drift<<<blocks_for(count), block_size>>>(particles, count, time_step);
    check(cudaGetLastError());
    // END your code
    check(cudaDeviceSynchronize());
}
