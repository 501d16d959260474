// A 2048-thread block is refused, the error is never read, and the program carries on.

#include <cuda_runtime.h>
#include <cstdio>

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = value;
}

int main() {
    const int n = 2048;
    int* v;
    cudaMallocManaged(&v, n * sizeof(int));
    for (int i = 0; i < n; ++i) v[i] = 0;
    // diagnosis: unread_launch_error
    fill<<<1, n>>>(v, n, 5);  // BUG: the limit is 1024
    cudaDeviceSynchronize();
    std::printf("%d\n", v[0]);
    cudaFree(v);
    return 0;
}
