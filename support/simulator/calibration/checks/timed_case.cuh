// A timed case is work such as a student writes, timed the same way on a GPU and in the simulator.
// The cases judge the model, so none may set a constant of it. None may use managed memory.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "simulator/calibration/harness.cuh"

struct timed_case {
    timed_case(const char* name, double (*run)());
};

// The body makes its data, and returns `time_us` of its work.
#define TIMED(name)                                   \
    static double name();                             \
    static const timed_case name##_case(#name, name); \
    static double name()

// The median time between two events around `work`, which first runs once to warm up.
double time_us(const std::function<void()>& work);

constexpr int blocks_for(int count, int per_block = block_size) {
    return (count + per_block - 1) / per_block;
}

__device__ inline int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// --- Data that looks random, and is the same everywhere ---

__host__ __device__ inline unsigned scramble(unsigned x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bU;
    x = (x ^ (x >> 13)) * 0xc2b2ae35U;
    return x ^ (x >> 16);
}

// From 0 up to 1.
inline float fraction(unsigned seed) {
    return float(scramble(seed) >> 8) / (1 << 24);
}

// --- Arrays that free themselves ---

template <typename T>
using owner = std::unique_ptr<T[], cudaError_t (*)(void*)>;

template <typename T = float>
owner<T> device_array(int count) {
    T* data = nullptr;
    check(cudaMalloc(&data, count * sizeof(T)));
    return {data, cudaFree};
}

// Element i is value_at(i).
template <typename Function>
auto device_array(int count, Function value_at) {
    using element = decltype(value_at(0));
    const std::unique_ptr<element[]> values(new element[count]);
    for (int i = 0; i < count; ++i) values[i] = value_at(i);
    owner<element> array = device_array<element>(count);
    check(cudaMemcpy(array.get(), values.get(), count * sizeof(element), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
    return array;
}

inline owner<float> random_floats(int count, unsigned seed = 0) {
    return device_array(count, [=](int i) { return fraction(i + (seed << 26)); });
}

inline owner<float> pinned_floats(int count) {
    float* data = nullptr;
    check(cudaMallocHost(&data, count * sizeof(float)));
    for (int i = 0; i < count; ++i) data[i] = fraction(i);
    return {data, cudaFreeHost};
}
