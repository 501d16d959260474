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
// Pinned, so that its pages stay put, and mapped, so that the GPU's page tables lead to them.
float* allocate_table(int count) {
    float* table = nullptr;
    check(cudaHostAlloc(&table, count * sizeof(float), cudaHostAllocMapped));
    return table;
}

void free_table(float* table) {
    check(cudaFreeHost(table));
}
// END your code

// `keys` and `found` are in device memory. On return, found[i] is table[keys[i]].
void look_up(float* table, [[maybe_unused]] int count, const int* keys, float* found,
             int key_count) {
    // BEGIN your code
    // With unified addressing this is `table` again. Asking also proves that it is mapped.
    float* device_table = nullptr;
    check(cudaHostGetDevicePointer(&device_table, table, 0));

    gather<<<blocks_for(key_count), block_size>>>(device_table, keys, found, key_count);
    check(cudaGetLastError());
    // The kernel reads the caller's own table, which must not change until it has finished.
    check(cudaDeviceSynchronize());
    // END your code
}
