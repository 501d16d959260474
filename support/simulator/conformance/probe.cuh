// A probe is a few CUDA calls that print what they get, the same way on a GPU and in the simulator.
// None may use managed memory, or print a figure that depends on the size of the card.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

struct probe {
    const char* name;
    const char* cause;  // of the simulator's diagnosis, or empty
    void (*run)();

    probe(const char* name, const char* cause, void (*run)());
};

// Makes one observation, of a failure. The simulator must stop with this cause instead.
#define FAULT(name, cause)                                \
    static void name();                                   \
    static const probe name##_probe(#name, #cause, name); \
    static void name()

// Each runs in a process of its own.
#define PROBE(name) FAULT(name, )

// One observation: a line with the expression and its value.
#define SEE(...) see(#__VA_ARGS__, (__VA_ARGS__))

template <typename T>
__host__ __device__ void see(const char* what, T value) {
    if constexpr (std::is_same_v<T, bool>) {
        printf("%s -> %s\n", what, value ? "yes" : "no");
    } else if constexpr (std::is_same_v<T, const char*>) {
        printf("%s -> %s\n", what, value);
    } else if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(value)) return see(what, "nan");
        printf("%s -> %.17g\n", what, double(value));
    } else if constexpr (std::is_unsigned_v<T>) {
        printf("%s -> %llu\n", what, static_cast<unsigned long long>(value));
    } else {
        printf("%s -> %lld\n", what, static_cast<long long>(value));
    }
}

inline void see(const char* what, cudaError_t error) {
    see(what, cudaGetErrorName(error));
}

// --- For setting the scene, which must succeed ---

inline void ok(cudaError_t error, int line = __builtin_LINE()) {
    if (error == cudaSuccess) return;
    std::printf("line %d -> %s\n", line, cudaGetErrorName(error));
    std::exit(1);
}

// Zeroed.
template <typename T = char>
T* on_device(size_t count = 1024) {
    T* values = nullptr;
    ok(cudaMalloc(&values, count * sizeof(T)));
    ok(cudaMemset(values, 0, count * sizeof(T)));
    ok(cudaDeviceSynchronize());
    return values;
}

template <typename T = char>
T* pinned(size_t count = 1024) {
    T* values = nullptr;
    ok(cudaMallocHost(&values, count * sizeof(T)));
    for (size_t i = 0; i < count; ++i) values[i] = {};
    return values;
}

template <typename T>
T fetch(const T* value) {
    T copy = {};
    ok(cudaMemcpy(&copy, value, sizeof copy, cudaMemcpyDeviceToHost));
    return copy;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream = nullptr;
    ok(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event = nullptr;
    ok(cudaEventCreateWithFlags(&event, flags));
    return event;
}

inline cudaDeviceProp properties() {
    cudaDeviceProp found = {};
    ok(cudaGetDeviceProperties(&found, 0));
    return found;
}

// Launches a kernel that does nothing, and returns the launch's own error.
cudaError_t launch(dim3 grid = 1, dim3 block = 1, size_t shared_bytes = 0,
                   cudaStream_t stream = nullptr);

inline constexpr cudaMemcpyKind up = cudaMemcpyHostToDevice;
inline constexpr cudaMemcpyKind down = cudaMemcpyDeviceToHost;
inline constexpr cudaMemcpyKind across = cudaMemcpyDeviceToDevice;
