// cudaMallocManaged refuses flags of 0 and accepts the two attach flags.

#include <cstdio>

#include "../require.cuh"

int main() {
    void* p = nullptr;
    REQUIRE(cudaMallocManaged(&p, 4096, 0) == cudaErrorInvalidValue);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaMallocManaged(&p, 4096, cudaMemAttachGlobal));
    OK(cudaFree(p));
    OK(cudaMallocManaged(&p, 4096, cudaMemAttachHost));
    OK(cudaFree(p));
    OK(cudaFree(nullptr));
    return 0;
}
