// What the measurements of cards/calls.txt have in common. All times are in microseconds.
#pragma once

#include <chrono>
#include <cstddef>
#include <vector>

#include "simulator/calibration/harness.cuh"

constexpr std::size_t mib = 1 << 20;

inline double gb_per_s(std::size_t size_bytes, double duration_us) {
    return size_bytes / duration_us / 1e3;
}

// Of what `measure` returns, after one run to warm up.
template <typename Measure>
double median(Measure measure, int count = 21) {
    measure();
    std::vector<double> values(count);
    std::generate(values.begin(), values.end(), measure);
    std::sort(values.begin(), values.end());
    return values[count / 2];
}

// The host's time in each of `count` calls of `act`.
template <typename Act>
double host_us(Act act, int count = 1) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < count; ++i) act();
    const auto end = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::micro>(end - start).count() / count;
}

// The host's time to submit work. There is too little of it to fill the stream's queue.
template <typename Submit>
double call_us(Submit submit) {
    return median([&] {
        check(cudaDeviceSynchronize());
        return host_us(submit, 100);
    });
}

inline cudaStream_t new_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

static __global__ void stay_busy(long long cycle_count) {
    const long long start = clock64();
    while (clock64() - start < cycle_count) continue;
}

// The GPU's time for each piece of work in a row. All are queued behind a slow kernel, so the
// host's pace plays no part.
template <typename Submit>
double queued_us(cudaStream_t stream, Submit submit, int count = 100) {
    static const cudaEvent_t start = new_event();
    static const cudaEvent_t end = new_event();
    return median([&] {
        long long cycle_count = 4'000'000;
        void* argument = &cycle_count;
        check(cudaLaunchKernel(stay_busy, 1, 1, &argument, 0, stream));
        check(cudaEventRecord(start, stream));
        for (int i = 0; i < count; ++i) submit();
        check(cudaEventRecord(end, stream));
        return 1e3 * elapsed_ms(start, end) / count;
    });
}
