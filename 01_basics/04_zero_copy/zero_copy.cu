// Look up a few entries of a large table that lives on the host.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

__global__ void gather(const float* table, const int* keys, float* found, int key_count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < key_count) found[i] = table[keys[i]];
}

// The checker gets its table from allocate_table, fills it on the host, calls look_up, and hands
// the table to free_table.
// BEGIN your code
// TODO: use host memory that a kernel can read where it is.
float* allocate_table(int count) {
    return new float[count];
}

void free_table(float* table) {
    delete[] table;
}
// END your code

// `keys` and `found` are in device memory. On return, found[i] is table[keys[i]].
void look_up(float* table, [[maybe_unused]] int count, const int* keys, float* found,
             int key_count) {
    // BEGIN your code
    // TODO: let only the entries that are wanted cross the bus.
    float* device_table = nullptr;
    check(cudaMalloc(&device_table, count * sizeof(float)));
    check(cudaMemcpy(device_table, table, count * sizeof(float), cudaMemcpyHostToDevice));

    gather<<<blocks_for(key_count), block_size>>>(device_table, keys, found, key_count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    check(cudaFree(device_table));
    // END your code
}
