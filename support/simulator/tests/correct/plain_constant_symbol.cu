// __constant__ and __device__ variables are written and read through the symbol copies, with an
// offset.

#include <cstdio>

#include "../require.cuh"

__constant__ int coeff[3];
__constant__ int bias = 1000;
__device__ int values[16];

__global__ void evaluate() {
    const int x = threadIdx.x;
    values[x] = bias + coeff[0] + coeff[1] * x + coeff[2] * x * x;
}

int main() {
    const int first[3] = {1, 2, 3}, last = 5;
    int host[16];
    OK(cudaMemcpyToSymbol(coeff, first, sizeof first));
    OK(cudaMemcpyToSymbol(coeff, &last, sizeof last, 2 * sizeof(int)));
    evaluate<<<1, 16>>>();
    OK(cudaMemcpyFromSymbol(host, values, sizeof host));
    for (int x = 0; x < 16; ++x) REQUIRE(host[x] == 1001 + 2 * x + 5 * x * x);
    return 0;
}
