// Checks and main() for the test programs, which are plain CUDA and so know nothing of Catch2.
// A program holds several cases, of which its argument picks one. That saves building each.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

inline void require(bool holds, const char* condition, int line) {
    if (holds) return;
    std::printf("line %d: %s\n", line, condition);
    std::exit(1);
}

#define REQUIRE(...) require(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define OK(...) REQUIRE((__VA_ARGS__) == cudaSuccess)

// None of these arrays is ever freed. The second and the third are zeroed.
template <typename T>
T* unset(size_t count, bool is_managed = false) {
    T* values = nullptr;
    OK(is_managed ? cudaMallocManaged(&values, count * sizeof(T))
                  : cudaMalloc(&values, count * sizeof(T)));
    return values;
}

template <typename T>
T* managed(size_t count = 1) {
    T* values = nullptr;
    OK(cudaMallocManaged(&values, count * sizeof(T)));
    OK(cudaMemset(values, 0, count * sizeof(T)));
    OK(cudaDeviceSynchronize());
    return values;
}

template <typename T>
T* on_device(size_t count = 1) {
    T* values = unset<T>(count);
    OK(cudaMemset(values, 0, count * sizeof(T)));
    return values;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream = nullptr;
    OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

inline cudaEvent_t new_event() {
    cudaEvent_t event = nullptr;
    OK(cudaEventCreate(&event));
    return event;
}

inline void wait_for_gpu(int line = __builtin_LINE()) {
    require(cudaGetLastError() == cudaSuccess, "the launch", line);
    require(cudaDeviceSynchronize() == cudaSuccess, "the kernel", line);
}

struct test_case {
    const char* name;
    void (*run)();
    const test_case* next;

    static inline const test_case* first = nullptr;

    test_case(const char* name, void (*run)()) : name(name), run(run), next(first) { first = this; }
};

#define CASE(name)                              \
    void name();                                \
    const test_case name##_case(#name, (name)); \
    void name()

// With no argument, runs them all.
int main(int argc, char** argv) {
    int count = 0;
    for (const test_case* each = test_case::first; each != nullptr; each = each->next) {
        if (argc > 1 && std::strcmp(argv[1], each->name) != 0) continue;
        each->run();
        ++count;
    }
    REQUIRE(count > 0);
}
