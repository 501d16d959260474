// The host overwrites managed elements that an unfinished kernel also writes.

#include <cuda_runtime.h>
#include <cstdio>

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = value;
}

int main() {
    const int n = 4096;
    int* v;
    cudaMallocManaged(&v, n * sizeof(int));
    fill<<<n / 256, 256>>>(v, n, 1);
    // diagnosis: missing_wait
    for (int i = 0; i < n; ++i) v[i] = 2;  // BUG: unordered with fill
    cudaDeviceSynchronize();
    std::printf("%d\n", v[0]);
    cudaFree(v);
    return 0;
}
