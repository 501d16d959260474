// __managed__ scalars and arrays keep their initial values and are shared by host and kernels.
// run with: SIM_PLATFORM=kepler
// run with: SIM_PLATFORM=wsl
// run with: SIM_PLATFORM=jetson
// run with: SIM_PLATFORM=hmm

#include <cstdio>

#include "../require.cuh"

__managed__ int scale = 3;
__device__ __managed__ int table[64];
__managed__ unsigned total;

__global__ void build() {
    table[threadIdx.x] = scale * threadIdx.x;
    atomicAdd(&total, 1u);
}

int main() {
    REQUIRE(scale == 3 && total == 0);
    scale = 5;
    build<<<1, 64>>>();
    OK(cudaDeviceSynchronize());
    REQUIRE(total == 64);
    for (int i = 0; i < 64; ++i) REQUIRE(table[i] == 5 * i);
    cudaPointerAttributes where;
    OK(cudaPointerGetAttributes(&where, table));
    REQUIRE(where.type == cudaMemoryTypeManaged);
    return 0;
}
