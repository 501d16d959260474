// Scale a managed array chunk by chunk, while the next chunk is on its way.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"  // prefetch(start, size_bytes, processor, stream)
#include "workbook/cuda/launch.hpp"

constexpr int gpu = 0;

__global__ void scale(float* values, int count, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= factor;
}

// `values` is managed, and the host has filled it. The last chunk may be shorter than `chunk_size`.
void scale_in_chunks(float* values, int count, int chunk_size, float factor) {
    cudaStream_t compute = nullptr;
    check(cudaStreamCreate(&compute));

    // BEGIN your code
    cudaStream_t transfer = nullptr;
    cudaEvent_t arrived = nullptr;
    check(cudaStreamCreate(&transfer));
    check(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));

    for (int first = 0; first < count; first += chunk_size) {
        const int length = count - first < chunk_size ? count - first : chunk_size;
        prefetch(values + first, length * sizeof(float), gpu, transfer);

        // The wait is for the event's latest recording, so one event serves every chunk. It holds
        // up the stream, not the host, which goes straight on to queue the next prefetch.
        check(cudaEventRecord(arrived, transfer));
        check(cudaStreamWaitEvent(compute, arrived));
        scale<<<blocks_for(length), block_size, 0, compute>>>(values + first, length, factor);
        check(cudaGetLastError());
    }
    check(cudaStreamSynchronize(compute));
    check(cudaEventDestroy(arrived));
    check(cudaStreamDestroy(transfer));
    // END your code
    check(cudaStreamDestroy(compute));
}
