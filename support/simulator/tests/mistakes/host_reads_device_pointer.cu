// The host dereferences a cudaMalloc pointer, after a correct wait.

#include <cuda_runtime.h>
#include <cstdio>

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = value;
}

int main() {
    int* v;
    cudaMalloc(&v, 64 * sizeof(int));
    fill<<<1, 64>>>(v, 64, 9);
    cudaDeviceSynchronize();
    // diagnosis: host_uses_device_memory
    std::printf("%d\n", v[5]);  // BUG: device memory needs cudaMemcpy
    cudaFree(v);
    return 0;
}
