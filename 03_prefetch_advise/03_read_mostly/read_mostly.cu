// Share a table that the host and the GPU both keep reading.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // advise(start, size_bytes, advice, processor)
#include "workbook/cuda/launch.hpp"

[[maybe_unused]] constexpr int gpu = 0;

__global__ void accumulate(const float* table, float* totals, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) totals[i] += table[i];
}

// Called once, after the host has filled both managed arrays of `count` floats.
// BEGIN your code
void prepare([[maybe_unused]] const float* table, [[maybe_unused]] float* totals,
             [[maybe_unused]] int count) {
    // TODO: stop the table from going back and forth.
}
// END your code

// Called for each round. After each, the checker reads the whole table on the host.
void run_round(const float* table, float* totals, int count) {
    accumulate<<<blocks_for(count), block_size>>>(table, totals, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
