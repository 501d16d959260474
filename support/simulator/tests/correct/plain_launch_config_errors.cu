// Oversized blocks and empty grids are refused at launch, run nothing, and leave the device usable.

#include <cstdio>

#include "../require.cuh"

__global__ void mark(int* hits) {
    atomicAdd(hits, 1);
}

// The runtime header names the first code; the driver API reports the second.
static bool refused(cudaError_t e) {
    std::printf("%s\n", cudaGetErrorName(e));
    return e == cudaErrorInvalidConfiguration || e == cudaErrorInvalidValue;
}

int main() {
    int *hits, seen = -1;
    OK(cudaMalloc(&hits, sizeof(int)));
    OK(cudaMemset(hits, 0, sizeof(int)));
    mark<<<1, 1025>>>(hits);
    REQUIRE(refused(cudaPeekAtLastError()));
    REQUIRE(refused(cudaGetLastError()));
    OK(cudaGetLastError());
    mark<<<1, dim3(33, 32)>>>(hits);
    REQUIRE(refused(cudaGetLastError()));
    mark<<<0, 32>>>(hits);
    REQUIRE(refused(cudaGetLastError()));
    mark<<<1, 1024>>>(hits);
    OK(cudaGetLastError());
    OK(cudaMemcpy(&seen, hits, sizeof(int), cudaMemcpyDeviceToHost));
    REQUIRE(seen == 1024);
    OK(cudaFree(hits));
    return 0;
}
