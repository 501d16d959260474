// Kernels run functors and lambdas; the host-written __device__ lambda needs --extended-lambda
// under nvcc.

#include <cstdio>

#include "../require.cuh"

struct Shift {
    int by;
    __device__ int operator()(int x) const { return x + by; }
};

template <typename F>
__global__ void apply(int* v, F f) {
    auto slot = [&]() -> int& { return v[threadIdx.x]; };
    slot() = f(slot());
}

int main() {
    int host[32], *v, factor = 3;
    for (int i = 0; i < 32; ++i) host[i] = i;
    OK(cudaMalloc(&v, sizeof host));
    OK(cudaMemcpy(v, host, sizeof host, cudaMemcpyHostToDevice));
    apply<<<1, 32>>>(v, Shift{2});
#if !defined(__NVCC__) || defined(__CUDACC_EXTENDED_LAMBDA__)
    apply<<<1, 32>>>(v, [=] __device__(int x) { return x * factor; });
#else
    factor = 1;
#endif
    OK(cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 32; ++i) REQUIRE(host[i] == (i + 2) * factor);
    OK(cudaFree(v));
    return 0;
}
