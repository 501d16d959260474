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
    // Half of the GPU leaves room for a chunk that straddles the driver's 2 MiB blocks. The free
    // memory would be a poor guide: after the first step, our own pages have filled it.
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes));
    const int chunk_size = total_bytes / 2 / sizeof(particle);

    for (int first = 0; first < count; first += chunk_size) {
        const int length = count - first < chunk_size ? count - first : chunk_size;
        particle* chunk = particles + first;
        // The chunks save the bytes. The prefetch only saves the faults.
        prefetch(chunk, length * sizeof(particle), 0);
        kick<<<blocks_for(length), block_size>>>(chunk, length, time_step);
        drift<<<blocks_for(length), block_size>>>(chunk, length, time_step);
        check(cudaGetLastError());
    }
    // END your code
    check(cudaDeviceSynchronize());
}
