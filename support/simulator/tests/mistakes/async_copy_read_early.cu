// The host reads a pinned buffer before the asynchronous copy into it has been waited for.

#include <cuda_runtime.h>
#include <cstdio>

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = value;
}

int main() {
    const int n = 1024;
    int *v, *result;
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaMalloc(&v, n * sizeof(int));
    cudaMallocHost(&result, n * sizeof(int));
    fill<<<4, 256, 0, s>>>(v, n, 8);
    cudaMemcpyAsync(result, v, n * sizeof(int), cudaMemcpyDeviceToHost, s);
    // diagnosis: missing_wait
    std::printf("%d\n", result[0]);  // BUG: the copy is only queued
    cudaStreamSynchronize(s);
    cudaStreamDestroy(s);
    cudaFreeHost(result);
    cudaFree(v);
    return 0;
}
