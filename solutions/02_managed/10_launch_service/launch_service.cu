// Hand a batch to a worker thread, which gives it to the GPU or does it itself.

#include "cluster_batch.hpp"
#include "service/workers.hpp"  // workers.schedule(callable) gives a future of the callable's result
#include "workbook/cuda/check.hpp"

__global__ void normalise_all(cluster* clusters, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) normalise(clusters[i]);
}

// gpu_is_usable    asks CUDA, at each call, how many GPUs there are. It never stops the program.
// normalise_later  returns at once. A worker then normalises every cluster, and the future says
//                  where. With a GPU, the clusters are one managed allocation that is attached to
//                  the host, and must end up so again. Without, they are ordinary memory.

// BEGIN your code

bool gpu_is_usable() {
    // With no driver this is an error, and the count is not written.
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess) return count > 0;
    cudaGetLastError();  // or the next launch would be blamed for it
    return false;
}

static processor run_on_cpu(batch work) {
    for (int i = 0; i < work.count; ++i) normalise(work.clusters[i]);
    return processor::cpu;
}

static processor run_on_gpu(batch work) {
    if (work.count == 0) return processor::gpu;  // a launch of no blocks is an error

    int least_block_count = 0;
    int block_size = 0;
    check(cudaOccupancyMaxPotentialBlockSize(&least_block_count, &block_size, normalise_all));
    // The count that CUDA suggests fills the GPU. It knows nothing of the batch.
    const int block_count = (work.count + block_size - 1) / block_size;

    // Each worker has a stream of its own, and while the batch is attached to it, the other
    // workers' kernels and this batch are nothing to each other.
    cudaStream_t stream = cudaStreamPerThread;
    check(cudaStreamAttachMemAsync(stream, work.clusters, 0, cudaMemAttachSingle));
    normalise_all<<<block_count, block_size, 0, stream>>>(work.clusters, work.count);
    check(cudaGetLastError());
    check(cudaStreamAttachMemAsync(stream, work.clusters, 0, cudaMemAttachHost));
    check(cudaStreamSynchronize(stream));
    return processor::gpu;
}

service::future<processor> normalise_later(service::workers& workers, const batch& work,
                                           bool has_gpu) {
    // By value: the caller's `work` may have changed or gone by the time a worker is free.
    return workers.schedule(
        [work, has_gpu] { return has_gpu ? run_on_gpu(work) : run_on_cpu(work); });
}
// END your code
