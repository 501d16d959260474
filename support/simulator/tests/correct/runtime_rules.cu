// Rules that the runtime's documentation gives, beyond those that conformance/ has from a card.

#include "../cases.cuh"

__global__ void use_heap() {
    free(malloc(16));
}

__global__ void evaluate(float* result, float one) {
    *result = sinpif(-one / 2) + cospif(3 * one);
}

__device__ int five = 5;
__device__ int zero;

CASE(a_reset_starts_afresh) {
    int value = 7;
    OK(cudaMemcpyToSymbol(five, &value, sizeof value));
    OK(cudaMemcpyToSymbol(zero, &value, sizeof value));
    use_heap<<<1, 1>>>();
    wait_for_gpu();
    REQUIRE(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20) == cudaErrorInvalidValue);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);

    OK(cudaDeviceReset());
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    OK(cudaMemcpyFromSymbol(&value, five, sizeof value));
    REQUIRE(value == 5);
    OK(cudaMemcpyFromSymbol(&value, zero, sizeof value));
    REQUIRE(value == 0);
}

CASE(copies_and_fills_within_the_host_wait) {
    int* values = nullptr;
    OK(cudaMallocHost(&values, 2 * sizeof(int)));
    OK(cudaMemset(values, 0, sizeof(int)));
    ++values[0];
    OK(cudaMemcpyAsync(values + 1, values, sizeof(int), cudaMemcpyHostToHost, new_stream()));
    REQUIRE(values[1] == 1);
}

CASE(special_values) {
    float* result = managed<float>();
    evaluate<<<1, 1>>>(result, 1);
    wait_for_gpu();
    REQUIRE(*result == -2);
}
