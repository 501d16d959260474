// Read a file of integers, and sort them on the GPU.

#include <cstdio>
#include <vector>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

// Merges neighbouring sorted runs of `width` keys. Each thread places one key, by counting the keys
// of the other run that belong before it.
__global__ void merge_runs(const int* from, int* to, int count, int width) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const int key = from[i];
    const int run = i / width;
    const bool is_second = run % 2 == 1;
    const int other = min(count, (is_second ? run - 1 : run + 1) * width);
    int low = other;
    for (int high = min(count, other + width); low < high;) {
        const int middle = (low + high) / 2;
        if (from[middle] < key || (is_second && from[middle] == key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    to[run / 2 * 2 * width + i % width + low - other] = key;
}

// `keys` is any memory that a kernel can reach. Returns when they are sorted.
void sort_on_gpu(int* keys, int count) {
    int* scratch = nullptr;
    check(cudaMalloc(&scratch, count * sizeof(int)));
    for (int width = 1; width < count; width *= 4) {
        merge_runs<<<blocks_for(count), block_size>>>(keys, scratch, count, width);
        merge_runs<<<blocks_for(count), block_size>>>(scratch, keys, count, 2 * width);
        check(cudaGetLastError());
    }
    check(cudaDeviceSynchronize());
    check(cudaFree(scratch));
}

void read_keys(std::FILE* file, int* keys, std::size_t count) {
    if (std::fread(keys, sizeof(int), count, file) == count) return;
    std::fputs("The file is too short.\n", stderr);
    std::exit(EXIT_FAILURE);
}

// Returns the `count` keys in `file`, sorted. The caller reads them on the host, then calls
// cudaFree.
int* sort_file(std::FILE* file, int count) {
    const std::size_t size_bytes = count * sizeof(int);
    int* keys = nullptr;
    check(cudaMallocManaged(&keys, size_bytes));

    // BEGIN your code
    // TODO: get from the file to the sorted result with no buffer but `keys`.
    std::vector<int> host_keys(count);
    read_keys(file, host_keys.data(), count);

    int* device_keys = nullptr;
    check(cudaMalloc(&device_keys, size_bytes));
    check(cudaMemcpy(device_keys, host_keys.data(), size_bytes, cudaMemcpyHostToDevice));
    sort_on_gpu(device_keys, count);
    check(cudaMemcpy(keys, device_keys, size_bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(device_keys));
    // END your code
    return keys;
}
