// What the microbenchmarks of kernels share.
#pragma once

#include <array>

#include "simulator/calibration/harness.cuh"

// The median time of a launch. A graph runs several back to back, so that the host has no part in
// it.
template <typename Launch>
double launch_ns(Launch launch, int launch_count = 4) {
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    const cudaEvent_t start = new_event();
    const cudaEvent_t end = new_event();
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < launch_count; ++i) launch(stream);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&ready, graph, 0));

    std::array<float, 7> times_ms = {};
    for (float& time_ms : times_ms) {
        check(cudaGraphLaunch(ready, stream));  // keeps the GPU busy while the rest is submitted
        check(cudaEventRecord(start, stream));
        check(cudaGraphLaunch(ready, stream));
        check(cudaEventRecord(end, stream));
        time_ms = elapsed_ms(start, end);
    }
    check(cudaGraphExecDestroy(ready));
    check(cudaGraphDestroy(graph));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    check(cudaStreamDestroy(stream));
    std::sort(times_ms.begin(), times_ms.end());
    return 1e6 * times_ms[times_ms.size() / 2] / launch_count;
}

// The time of one round of a kernel whose last parameter is its number of rounds. What a launch
// costs besides is the same for two lengths, and so drops out.
template <typename... Parameters, typename... Arguments>
double round_ns(void (*kernel)(Parameters...), int blocks, int threads, int rounds,
                Arguments... arguments) {
    const auto ns = [&](int count) {
        return launch_ns([&](cudaStream_t stream) {
            kernel<<<blocks, threads, 0, stream>>>(arguments..., count);
        });
    };
    return (ns(2 * rounds) - ns(rounds)) / rounds;
}

inline int attribute(cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

// The blocks of block_size that just fill the GPU.
inline int full_grid() {
    return attribute(cudaDevAttrMultiProcessorCount) *
           attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / block_size;
}

inline double clock_ghz() {
    return attribute(cudaDevAttrClockRate) * 1e-6;
}

// Stores a result that would otherwise be optimised away. None is ever negative.
template <typename T>
__device__ void keep(T value, float* sink) {
    if (value < 0) *sink = value;
}
