// Prefetch and device-side advice succeed exactly when concurrentManagedAccess is set.
// run with: SIM_PLATFORM=kepler
// run with: SIM_PLATFORM=wsl
// run with: SIM_PLATFORM=jetson
// run with: SIM_PLATFORM=hmm

#include <cstdio>

#include "../require.cuh"

__global__ void add(int* v, int n, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] += amount;
}

const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};

int main() {
    const size_t bytes = 256 * sizeof(int);
    int concurrent, *v;
    OK(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0));
    OK(cudaMallocManaged(&v, bytes));
    for (int i = 0; i < 256; ++i) v[i] = i;
    const cudaError_t expected = concurrent ? cudaSuccess : cudaErrorInvalidDevice;
    REQUIRE(cudaMemAdvise(v, bytes, cudaMemAdviseSetPreferredLocation, gpu) == expected);
    REQUIRE(cudaMemPrefetchAsync(v, bytes, gpu, 0) == expected);
    REQUIRE(cudaGetLastError() == expected);
    add<<<1, 256>>>(v, 256, 2);
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 256; ++i) REQUIRE(v[i] == i + 2);
    OK(cudaFree(v));
    return 0;
}
