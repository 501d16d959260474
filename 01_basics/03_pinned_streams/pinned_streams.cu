// Scale a host array chunk by chunk, keeping the bus and the GPU busy together.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

__global__ void scale(float* values, int count, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= factor;
}

// The checker gets its array from allocate_host, fills it, calls scale_in_chunks, reads the
// results, and hands the array to free_host.
// BEGIN your code
// TODO: use host memory that the GPU can copy without the CPU's help.
float* allocate_host(int count) {
    return new float[count];
}

void free_host(float* values) {
    delete[] values;
}
// END your code

// A chunk has `chunk_size` elements; the last may have fewer. On return, `values` is up to date.
void scale_in_chunks(float* values, int count, int chunk_size, float factor) {
    float* device_values = nullptr;
    check(cudaMalloc(&device_values, count * sizeof(float)));

    // BEGIN your code
    // TODO: let each chunk's three steps run in order, without holding up the other chunks.
    for (int first = 0; first < count; first += chunk_size) {
        const int length = count - first < chunk_size ? count - first : chunk_size;
        const std::size_t size_bytes = length * sizeof(float);
        float* on_host = values + first;
        float* on_device = device_values + first;

        check(cudaMemcpy(on_device, on_host, size_bytes, cudaMemcpyHostToDevice));
        scale<<<blocks_for(length), block_size>>>(on_device, length, factor);
        check(cudaGetLastError());
        check(cudaMemcpy(on_host, on_device, size_bytes, cudaMemcpyDeviceToHost));
    }
    // END your code

    check(cudaFree(device_values));
}
