// cudaFree of a kernel's input straight after the launch waits for the kernel (observed behaviour,
// not promised).

#include <cstdio>

#include "../require.cuh"

__global__ void twice(const int* in, int* out) {
    out[threadIdx.x] = 2 * in[threadIdx.x];
}

int main() {
    int *in, *out;
    OK(cudaMallocManaged(&in, 128 * sizeof(int)));
    OK(cudaMallocManaged(&out, 128 * sizeof(int)));
    for (int i = 0; i < 128; ++i) in[i] = i;
    twice<<<1, 128>>>(in, out);
    OK(cudaFree(in));
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 128; ++i) REQUIRE(out[i] == 2 * i);
    OK(cudaFree(out));
    return 0;
}
