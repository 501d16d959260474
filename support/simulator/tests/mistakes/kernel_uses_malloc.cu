// A kernel is handed a malloc pointer (illegal where pageableMemoryAccess is 0).

#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // diagnosis: kernel_uses_host_memory
    if (i < n) v[i] = value;
}

int main() {
    const int n = 256;
    int* v = static_cast<int*>(std::malloc(n * sizeof(int)));
    fill<<<1, n>>>(v, n, 4);  // BUG: ordinary heap memory
    cudaDeviceSynchronize();
    std::free(v);
    return 0;
}
