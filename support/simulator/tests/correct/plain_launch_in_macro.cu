// Launches appear in macro bodies, in macro arguments and under a pasted name; chevrons in strings
// and comments are not launches.

#include <cstdio>

#include "../require.cuh"

__global__ void step_add(int* v, int k) {
    v[threadIdx.x] += k;
}
__global__ void step_mul(int* v, int k) {
    v[threadIdx.x] *= k;
}

#define LAUNCH(kernel, threads, ...) kernel<<<1, (threads)>>>(__VA_ARGS__)
#define STEP(op, k) step_##op<<<1, 8>>>(v, k)
#define CHECKED(...)            \
    do {                        \
        __VA_ARGS__;            \
        OK(cudaGetLastError()); \
    } while (0)

int main() {
    int host[8], *v;
    OK(cudaMalloc(&v, sizeof host));
    OK(cudaMemset(v, 0, sizeof host));
    LAUNCH(step_add, 8, v, 2);
    STEP(mul, 5);
    CHECKED(step_add<<<1, 8>>>(v, 1));
    // step_mul<<<1, 8>>>(v, 0);
    const char text[] = "k<<<1, 8>>>(v)";
    REQUIRE(sizeof text == 15 && text[1] == '<');
    OK(cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost));
    for (int x : host) REQUIRE(x == 11);
    OK(cudaFree(v));
    return 0;
}
