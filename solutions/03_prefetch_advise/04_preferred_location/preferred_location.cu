// Read a few entries of a large managed table that the host keeps changing.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // advise(start, size_bytes, advice, processor)
#include "workbook/cuda/launch.hpp"

[[maybe_unused]] constexpr int gpu = 0;  // as a processor, the host is cudaCpuDeviceId

__global__ void gather(const float* table, const int* keys, float* found, int key_count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < key_count) found[i] = table[keys[i]];
}

// Called once, after the host has filled the managed table of `count` floats.
// BEGIN your code
void place_table(const float* table, int count) {
    const std::size_t size_bytes = count * sizeof(float);
    // Where the pages belong: a GPU fault would map them instead of moving them.
    advise(table, size_bytes, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId);
    // Who else uses them: the GPU gets its mapping now, so it does not even fault.
    advise(table, size_bytes, cudaMemAdviseSetAccessedBy, gpu);
}
// END your code

// Called for each round, after the host has changed some entries. `keys` and `found` are in device
// memory.
void look_up(const float* table, const int* keys, float* found, int key_count) {
    gather<<<blocks_for(key_count), block_size>>>(table, keys, found, key_count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
