// A 2D grid transposes a ragged matrix through a static shared tile and __syncthreads.

#include <cstdio>

#include "../require.cuh"

constexpr int TILE = 8;

__global__ void transpose(const int* in, int* out, int rows, int cols) {
    __shared__ int tile[TILE][TILE + 1];
    int r = blockIdx.y * TILE + threadIdx.y, c = blockIdx.x * TILE + threadIdx.x;
    if (r < rows && c < cols) tile[threadIdx.y][threadIdx.x] = in[r * cols + c];
    __syncthreads();
    r = blockIdx.y * TILE + threadIdx.x;
    c = blockIdx.x * TILE + threadIdx.y;
    if (r < rows && c < cols) out[c * rows + r] = tile[threadIdx.x][threadIdx.y];
}

int main() {
    const int rows = 19, cols = 30;
    int host[rows * cols], *in, *out;
    for (int i = 0; i < rows * cols; ++i) host[i] = i;
    OK(cudaMalloc(&in, sizeof host));
    OK(cudaMalloc((void**)&out, sizeof host));
    OK(cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice));
    transpose<<<dim3(4, 3), dim3(TILE, TILE)>>>(in, out, rows, cols);
    OK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; ++c) REQUIRE(host[c * rows + r] == r * cols + c);
    OK(cudaFree(in));
    OK(cudaFree(out));
    return 0;
}
