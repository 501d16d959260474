// Launches, and what a kernel is given and gives back.

#include <unistd.h>

#include "../cases.cuh"

// Launches appear in macro bodies, in macro arguments and under a pasted name; chevrons in strings
// and comments are not launches.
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

CASE(launch_in_macro) {
    int host[8], *v = on_device<int>(8);
    LAUNCH(step_add, 8, v, 2);
    STEP(mul, 5);
    CHECKED(step_add<<<1, 8>>>(v, 1));
    // step_mul<<<1, 8>>>(v, 0);
    const char text[] = "k<<<1, 8>>>(v)";
    REQUIRE(sizeof text == 15 && text[1] == '<');
    OK(cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost));
    for (int x : host) REQUIRE(x == 11);
}

// Kernels run functors and lambdas; the host-written __device__ lambda needs --extended-lambda
// under nvcc.
struct Shift {
    int by;
    __device__ int operator()(int x) const { return x + by; }
};

template <typename F>
__global__ void apply(int* v, F f) {
    auto slot = [&]() -> int& { return v[threadIdx.x]; };
    slot() = f(slot());
}

CASE(device_lambda) {
    int *v = managed<int>(32), factor = 3;
    for (int i = 0; i < 32; ++i) v[i] = i;
    apply<<<1, 32>>>(v, Shift{2});
    apply<<<1, 32>>>(v, [=] __device__(int x) { return x * factor; });
    wait_for_gpu();
    for (int i = 0; i < 32; ++i) REQUIRE(v[i] == (i + 2) * factor);
}

// __constant__ and __device__ variables are written and read through the symbol copies, with an
// offset.
__constant__ int coeff[3];
__constant__ int bias = 1000;
__device__ int values[16];

__global__ void evaluate() {
    const int x = threadIdx.x;
    values[x] = bias + coeff[0] + coeff[1] * x + coeff[2] * x * x;
}

CASE(constant_symbol) {
    const int first[3] = {1, 2, 3}, last = 5;
    int host[16];
    OK(cudaMemcpyToSymbol(coeff, first, sizeof first));
    OK(cudaMemcpyToSymbol(coeff, &last, sizeof last, 2 * sizeof(int)));
    evaluate<<<1, 16>>>();
    OK(cudaMemcpyFromSymbol(host, values, sizeof host));
    for (int x = 0; x < 16; ++x) REQUIRE(host[x] == 1001 + 2 * x + 5 * x * x);
}

// printf from a kernel reaches standard output by the time the device has been waited for.
__global__ void greet(double weight) {
    printf("t%u b%u %s %.2f\n", threadIdx.x, blockIdx.x, "ok", weight);
}

CASE(kernel_printf) {
    std::FILE* log = std::tmpfile();
    REQUIRE(log);
    std::fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    dup2(fileno(log), STDOUT_FILENO);
    greet<<<2, 2>>>(1.5);
    const cudaError_t status = cudaDeviceSynchronize();
    std::fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    OK(status);

    char text[256] = {};
    std::fseek(log, 0, SEEK_SET);
    REQUIRE(std::fread(text, 1, sizeof text - 1, log) > 0);
    const char* lines[] = {"t0 b0 ok 1.50\n", "t1 b0 ok 1.50\n", "t0 b1 ok 1.50\n",
                           "t1 b1 ok 1.50\n"};
    for (const char* line : lines) REQUIRE(std::strstr(text, line));  // any order
    std::fclose(log);
}
