// A wrapper picks the CUDA 12 or CUDA 13 form of cudaMemPrefetchAsync from CUDART_VERSION.

#include <cstdio>

#include "../require.cuh"

__global__ void add(int* v, int n, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] += amount;
}

static cudaError_t move_to(const void* p, size_t bytes, int device, cudaStream_t s) {
#if CUDART_VERSION >= 13000
    cudaMemLocation where{};
    where.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    where.id = device == cudaCpuDeviceId ? 0 : device;
    return cudaMemPrefetchAsync(p, bytes, where, 0, s);
#else
    return cudaMemPrefetchAsync(p, bytes, device, s);
#endif
}

int main() {
    const int n = 1 << 16;
    int* v;
    cudaStream_t s;
    OK(cudaStreamCreate(&s));
    OK(cudaMallocManaged(&v, n * sizeof(int)));
    for (int i = 0; i < n; ++i) v[i] = -i;
    OK(move_to(v, n * sizeof(int), 0, s));
    add<<<n / 256, 256, 0, s>>>(v, n, n);
    OK(move_to(v, n * sizeof(int), cudaCpuDeviceId, s));
    OK(cudaStreamSynchronize(s));
    for (int i = 0; i < n; ++i) REQUIRE(v[i] == n - i);
    OK(cudaStreamDestroy(s));
    OK(cudaFree(v));
    return 0;
}
