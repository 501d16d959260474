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
// Pinned pages cannot be swapped out or moved, so a copy engine can read them unattended.
float* allocate_host(int count) {
    float* values = nullptr;
    check(cudaMallocHost(&values, count * sizeof(float)));
    return values;
}

void free_host(float* values) {
    check(cudaFreeHost(values));
}
// END your code

// A chunk has `chunk_size` elements; the last may have fewer. On return, `values` is up to date.
void scale_in_chunks(float* values, int count, int chunk_size, float factor) {
    float* device_values = nullptr;
    check(cudaMalloc(&device_values, count * sizeof(float)));

    // BEGIN your code
    // One stream for each thing that can happen at once: an upload, a kernel and a download.
    constexpr int stream_count = 3;
    cudaStream_t streams[stream_count];
    for (cudaStream_t& stream : streams) check(cudaStreamCreate(&stream));

    for (int first = 0; first < count; first += chunk_size) {
        const int length = count - first < chunk_size ? count - first : chunk_size;
        const std::size_t size_bytes = length * sizeof(float);
        float* on_host = values + first;
        float* on_device = device_values + first;

        // A chunk's steps share a stream, which keeps them in order with no wait by the host.
        cudaStream_t stream = streams[first / chunk_size % stream_count];
        check(cudaMemcpyAsync(on_device, on_host, size_bytes, cudaMemcpyHostToDevice, stream));
        scale<<<blocks_for(length), block_size, 0, stream>>>(on_device, length, factor);
        check(cudaGetLastError());
        check(cudaMemcpyAsync(on_host, on_device, size_bytes, cudaMemcpyDeviceToHost, stream));
    }

    // So far the work has only been queued.
    for (cudaStream_t stream : streams) {
        check(cudaStreamSynchronize(stream));
        check(cudaStreamDestroy(stream));
    }
    // END your code

    check(cudaFree(device_values));
}
