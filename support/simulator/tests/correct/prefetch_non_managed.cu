// Prefetch accepts managed memory and refuses cudaMalloc memory; malloc memory depends on
// pageableMemoryAccess.
// run with: SIM_PLATFORM=hmm

#include <cstdio>
#include <cstdlib>

#include "../require.cuh"

const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};

int main() {
    const size_t bytes = 1 << 20;
    int pageable;
    char *managed, *device, *heap = static_cast<char*>(std::calloc(bytes, 1));
    OK(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0));
    OK(cudaMallocManaged(&managed, bytes));
    OK(cudaMalloc(&device, bytes));
    OK(cudaMemPrefetchAsync(managed, bytes, gpu, 0));
    REQUIRE(cudaMemPrefetchAsync(device, bytes, gpu, 0) == cudaErrorInvalidValue);
    REQUIRE(cudaMemPrefetchAsync(heap, bytes, gpu, 0) ==
            (pageable ? cudaSuccess : cudaErrorInvalidValue));
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaDeviceSynchronize());
    OK(cudaFree(managed));
    OK(cudaFree(device));
    std::free(heap);
    return 0;
}
