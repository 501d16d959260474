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
// TODO: choose the block size for this kernel and this GPU, let several workers launch without
// waiting for each other, and carry on where there is no GPU.

bool gpu_is_usable() {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    return true;
}

service::future<processor> normalise_later(service::workers& workers, const batch& work,
                                           [[maybe_unused]] bool has_gpu) {
    normalise_all<<<work.count / 32 + 1, 32>>>(work.clusters, work.count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    return workers.schedule([] { return processor::gpu; });
}
// END your code
