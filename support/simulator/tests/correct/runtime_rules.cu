// Rules that the runtime's documentation gives: limits, resets, capture and special values.

#include <thread>

#include "../cases.cuh"

template <int>
__global__ void idle() {}

__global__ void use_heap() {
    free(malloc(16));
}

__global__ void evaluate(float* results, float one) {
    results[0] = sinpif(one);
    results[1] = cospif(one / 2);
    results[2] = __fdividef(1e38f * one, 1e38f * one);
    results[3] = __powf(-2 * one, 2 * one);
    results[4] = sinpif(-one / 2) + cospif(3 * one);
}

__device__ int five = 5;
__device__ int zero;

CASE(a_shared_limit_is_one_kernels) {
    OK(cudaFuncSetAttribute(idle<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10));
    OK(cudaLaunchKernel(idle<1>, 1, 1, nullptr, 60 << 10));
    REQUIRE(cudaLaunchKernel(idle<1>, 1, 1, nullptr, 61 << 10) == cudaErrorInvalidValue);
    REQUIRE(cudaLaunchKernel(idle<2>, 1, 1, nullptr, 60 << 10) == cudaErrorInvalidValue);
    REQUIRE(cudaLaunchKernel(idle<2>, 1, 1025, nullptr) == cudaErrorInvalidValue);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
}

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

CASE(a_capture_binds_other_threads_by_its_mode) {
    const auto allocate_during = [](cudaStreamCaptureMode mode) {
        cudaStream_t stream = new_stream();
        cudaGraph_t graph = nullptr;
        void* memory = nullptr;
        cudaError_t result = cudaSuccess;
        OK(cudaStreamBeginCapture(stream, mode));
        std::thread([&] { result = cudaMalloc(&memory, 1); }).join();
        REQUIRE((cudaStreamEndCapture(stream, &graph) == cudaSuccess) == (result == cudaSuccess));
        return result;
    };
    OK(allocate_during(cudaStreamCaptureModeThreadLocal));
    REQUIRE(allocate_during(cudaStreamCaptureModeGlobal) == cudaErrorStreamCaptureUnsupported);
    REQUIRE(cudaGetLastError() == cudaErrorStreamCaptureInvalidated);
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
    float* results = managed<float>(5);
    evaluate<<<1, 1>>>(results, 1);
    wait_for_gpu();
    REQUIRE(results[0] == 0 && results[1] == 0 && results[2] == 0);
    REQUIRE(isnan(results[3]) && results[4] == -2);
}
