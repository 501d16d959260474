// Prefetching to a device that does not exist returns cudaErrorInvalidDevice and does no lasting
// harm.

#include <cstdio>

#include "../require.cuh"

__global__ void add(int* v, int n, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] += amount;
}

int main() {
    int devices, *v;
    OK(cudaGetDeviceCount(&devices));
    OK(cudaMallocManaged(&v, 256 * sizeof(int)));
    for (int i = 0; i < 256; ++i) v[i] = i;
    const cudaMemLocation absent = {cudaMemLocationTypeDevice, devices};
    REQUIRE(cudaMemPrefetchAsync(v, 256 * sizeof(int), absent, 0) == cudaErrorInvalidDevice);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
    OK(cudaGetLastError());  // reading it cleared it
    add<<<1, 256>>>(v, 256, 1);
    OK(cudaDeviceSynchronize());
    REQUIRE(v[255] == 256);
    OK(cudaFree(v));
    return 0;
}
