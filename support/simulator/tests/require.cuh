// Checks for the test programs, which are plain CUDA and so know nothing of Catch2.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void require(bool holds, const char* condition, int line) {
    if (holds) return;
    std::printf("line %d: %s\n", line, condition);
    std::exit(1);
}

#define REQUIRE(...) require(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define OK(...) REQUIRE((__VA_ARGS__) == cudaSuccess)

// Zeroed, and never freed.
template <typename T>
T* managed(size_t count = 1) {
    T* values = nullptr;
    OK(cudaMallocManaged(&values, count * sizeof(T)));
    OK(cudaMemset(values, 0, count * sizeof(T)));
    OK(cudaDeviceSynchronize());
    return values;
}

inline void wait_for_gpu(int line = __builtin_LINE()) {
    require(cudaGetLastError() == cudaSuccess, "the launch", line);
    require(cudaDeviceSynchronize() == cudaSuccess, "the kernel", line);
}
