// The host reads a managed result without waiting for the kernel that writes it.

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
    fill<<<n / 256, 256>>>(v, n, 7);
    // diagnosis: missing_wait
    std::printf("%d\n", v[n - 1]);  // BUG: nothing has waited for fill
    cudaDeviceSynchronize();
    cudaFree(v);
    return 0;
}
