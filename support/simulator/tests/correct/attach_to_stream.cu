// Attaching buffers lets the host use one while a kernel works on another, on every platform class.
// run with: SIM_PLATFORM=kepler
// run with: SIM_PLATFORM=wsl
// run with: SIM_PLATFORM=jetson
// run with: SIM_PLATFORM=hmm

#include <cstdio>

#include "../require.cuh"

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = value;
}

int main() {
    const int n = 1024;
    int *busy, *idle;
    cudaStream_t s, other;
    OK(cudaStreamCreate(&s));
    OK(cudaStreamCreate(&other));
    OK(cudaMallocManaged(&busy, n * sizeof(int)));
    OK(cudaMallocManaged(&idle, n * sizeof(int)));
    REQUIRE(cudaStreamAttachMemAsync(nullptr, busy, 0, cudaMemAttachSingle) != cudaSuccess);
    REQUIRE(cudaGetLastError() != cudaSuccess);
    OK(cudaStreamAttachMemAsync(s, busy, 0, cudaMemAttachSingle));
    OK(cudaStreamAttachMemAsync(other, idle, 0, cudaMemAttachSingle));
    OK(cudaDeviceSynchronize());

    fill<<<4, 256, 0, s>>>(busy, n, 1);
    for (int i = 0; i < n; ++i) idle[i] = 2;  // its own stream has no work
    OK(cudaStreamSynchronize(s));
    for (int i = 0; i < n; ++i) REQUIRE(busy[i] + idle[i] == 3);
    OK(cudaFree(busy));
    OK(cudaFree(idle));
    OK(cudaStreamDestroy(s));
    OK(cudaStreamDestroy(other));
    return 0;
}
