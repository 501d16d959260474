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
void place_table([[maybe_unused]] const float* table, [[maybe_unused]] int count) {
    // TODO: keep the table on the host, and let the GPU read it there without a fault.
}
// END your code

// Called for each round, after the host has changed some entries. `keys` and `found` are in device
// memory.
void look_up(const float* table, const int* keys, float* found, int key_count) {
    gather<<<blocks_for(key_count), block_size>>>(table, keys, found, key_count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
