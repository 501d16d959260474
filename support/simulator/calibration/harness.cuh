// What the timed cases and the measuring programs share.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

constexpr int block_size = 256;

inline void check(cudaError_t error, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(error));
    std::exit(1);
}

inline cudaEvent_t new_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return event;
}

// Once `end` has been recorded, waits for it.
inline float elapsed_ms(cudaEvent_t start, cudaEvent_t end) {
    float time_ms = 0;
    check(cudaEventSynchronize(end));
    check(cudaEventElapsedTime(&time_ms, start, end));
    return time_ms;
}

// A line of a card's file. A difference of two noisy times can come out below zero, and a card's
// constants must not.
inline void report(const char* constant, double value) {
    std::printf("%s %.4gm\n", constant, std::max(value, 0.001));
}
