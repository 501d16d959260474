// A block reduction uses extern shared memory, barriers in a loop and __syncthreads_count.

#include <cstdio>

#include "../require.cuh"

__global__ void block_sums(int* sums, int* odd) {
    extern __shared__ int part[];
    const int t = threadIdx.x;
    part[t] = blockIdx.x * blockDim.x + t;
    const int odd_here = __syncthreads_count(t & 1);
    for (int step = blockDim.x / 2; step > 0; step >>= 1) {
        if (t < step) part[t] += part[t + step];
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = part[0];
        odd[blockIdx.x] = odd_here;
    }
}

int main() {
    int host[6], *out;
    OK(cudaMalloc(&out, sizeof host));
    block_sums<<<3, 128, 128 * sizeof(int)>>>(out, out + 3);
    OK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int b = 0; b < 3; ++b) REQUIRE(host[b] == b * 128 * 128 + 127 * 64 && host[3 + b] == 64);
    OK(cudaFree(out));
    return 0;
}
