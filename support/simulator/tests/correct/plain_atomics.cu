// Integer, floating-point and compare-and-swap atomics work on global and shared memory.

#include <cstdio>

#include "../require.cuh"

struct Totals {
    int bins[4], low, high, winners, owner;
    unsigned bits;
    float f;
    double d;
    unsigned long long big;
};

__global__ void gather(Totals* s) {
    __shared__ int local[4];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 4) local[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&local[i % 4], 1);
    atomicMin(&s->low, -i);
    atomicMax(&s->high, i);
    atomicOr(&s->bits, 1u << (i % 20));
    atomicAdd(&s->f, 0.5f);
    atomicAdd(&s->d, 0.25);
    atomicAdd(&s->big, 1ull << 32);
    if (atomicCAS(&s->owner, 0, i + 1) == 0) atomicAdd(&s->winners, 1);
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(&s->bins[threadIdx.x], local[threadIdx.x]);
}

int main() {
    Totals h, *s;
    OK(cudaMalloc(&s, sizeof h));
    OK(cudaMemset(s, 0, sizeof h));
    gather<<<4, 64>>>(s);
    OK(cudaMemcpy(&h, s, sizeof h, cudaMemcpyDeviceToHost));
    for (int count : h.bins) REQUIRE(count == 64);
    REQUIRE(h.low == -255 && h.high == 255 && h.bits == 0xfffffu);
    REQUIRE(h.f == 128.0f && h.d == 64.0 && h.big == 1ull << 40);
    REQUIRE(h.winners == 1 && h.owner >= 1 && h.owner <= 256);
    OK(cudaFree(s));
    return 0;
}
