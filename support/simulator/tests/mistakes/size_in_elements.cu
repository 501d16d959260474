// cudaMallocManaged gets an element count; the kernel overruns it but stays inside one page.

#include <cuda_runtime.h>
#include <cstdio>

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // diagnosis: out_of_bounds
    if (i < n) v[i] = value;
}

int main() {
    const int n = 1000;
    int* v;
    cudaMallocManaged(&v, n);  // BUG: 1000 bytes, 4000 needed
    fill<<<4, 256>>>(v, n, 3);
    cudaDeviceSynchronize();
    cudaFree(v);
    return 0;
}
