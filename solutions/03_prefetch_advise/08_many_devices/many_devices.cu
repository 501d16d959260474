// Give one table to several GPUs: by hand, and then with advice.

#include <vector>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // advise(start, size_bytes, advice, processor)
#include "workbook/cuda/launch.hpp"

__global__ void accumulate(const float* table, float* totals, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) totals[i] += table[i];
}

// One round on one GPU, which stays the current one. Returns when it has finished.
void run_round(int device, const float* table, float* totals, int count) {
    check(cudaSetDevice(device));
    accumulate<<<blocks_for(count), block_size>>>(table, totals, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

// In both functions, totals[d] is in the memory of GPU d, and gets the table added `rounds` times.

// `table` is ordinary host memory.
void share_by_hand(const float* table, int count, float* const* totals, int device_count,
                   int rounds) {
    const std::size_t size_bytes = count * sizeof(float);
    // BEGIN your code
    std::vector<float*> copies(device_count);
    for (int device = 0; device < device_count; ++device) {
        check(cudaSetDevice(device));  // cudaMalloc takes memory from the current GPU
        check(cudaMalloc(&copies[device], size_bytes));
        check(cudaMemcpy(copies[device], table, size_bytes, cudaMemcpyHostToDevice));
    }
    for (int round = 0; round < rounds; ++round) {
        for (int device = 0; device < device_count; ++device) {
            run_round(device, copies[device], totals[device], count);
        }
    }
    for (float* copy : copies) check(cudaFree(copy));
    // END your code
}

// `table` is managed memory, which the host has filled.
void share_with_advice(const float* table, int count, float* const* totals, int device_count,
                       int rounds) {
    // BEGIN your code
    // One call serves any number of GPUs: each makes its own copy when it first reads.
    advise(table, count * sizeof(float), cudaMemAdviseSetReadMostly, 0);
    // END your code
    for (int round = 0; round < rounds; ++round) {
        for (int device = 0; device < device_count; ++device) {
            run_round(device, table, totals[device], count);
        }
    }
}
