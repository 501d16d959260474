// Which calls wait for a slow kernel. The test is whether an event after that kernel has a time
// yet, which in the simulator is so only if the host is known to have waited.

#include <vector>

#include "probe.cuh"

__device__ int variable;

namespace {

constexpr size_t large = 32 << 20;

__global__ void dawdle() {
    constexpr long long cycles = 200'000'000;  // about a tenth of a second
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

__global__ void copy_one(const int* from, int* to) {
    *to = *from;
}

// The call is made once beforehand, since the first use of anything may wait while it is loaded.
template <typename Call>
bool waits_for(cudaStream_t busy, Call call, bool can_repeat = true) {
    cudaEvent_t event = new_event();
    if (can_repeat) ok(call());
    ok(cudaDeviceSynchronize());
    dawdle<<<1, 1, 0, busy>>>();
    ok(cudaEventRecord(event, busy));
    ok(call());
    float ms = 0;
    const bool has_waited = cudaEventElapsedTime(&ms, event, event) == cudaSuccess;
    ok(cudaDeviceSynchronize());
    return has_waited;
}

#define WAITS(busy, ...) waits_for(busy, [&] { return __VA_ARGS__; })
#define WAITS_ONCE(busy, ...) \
    waits_for(                \
        busy, [&] { return __VA_ARGS__; }, false)

cudaError_t run_in(cudaStream_t stream) {
    ok(launch(1, 1, 0, stream));
    return cudaStreamSynchronize(stream);
}

struct scene {
    char* device = on_device(2 * large);
    char* host = pinned(1 << 20);
    std::vector<char> ordinary = std::vector<char>(large);
    char* pageable = ordinary.data();
    cudaStream_t legacy = nullptr;
    cudaStream_t blocking = new_stream();
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
};

}  // namespace

PROBE(wait_in_copies) {
    const scene s;
    SEE(WAITS(s.legacy, cudaMemcpy(s.pageable, s.device, 4, down)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.host, s.device, 4, down)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.device, s.host, 4, up)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.device, s.device + 4, 4, across)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.host, s.host + 4, 4, cudaMemcpyHostToHost)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.pageable, s.device, 0, down)));
    SEE(WAITS(s.blocking, cudaMemcpy(s.pageable, s.device, 4, down)));
    SEE(WAITS(s.apart, cudaMemcpy(s.pageable, s.device, 4, down)));
}

PROBE(wait_in_pageable_uploads) {
    const scene s;
    SEE(WAITS(s.legacy, cudaMemcpy(s.device, s.pageable, 4, up)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.device, s.pageable, 64 << 10, up)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.device, s.pageable, (64 << 10) + 1, up)));
    SEE(WAITS(s.legacy, cudaMemcpy(s.device, s.pageable, large, up)));
    SEE(WAITS(s.blocking, cudaMemcpy(s.device, s.pageable, 4, up)));
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.device, s.pageable, 4, up, s.apart)));
}

PROBE(wait_in_async_copies) {
    const scene s;
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.device, s.host, 4, up, s.apart)));
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.host, s.device, 4, down, s.apart)));
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.pageable, s.device, 4, down, s.apart)));
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.device, s.device + 4, 4, across, s.apart)));
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.host, s.host + 4, 4, cudaMemcpyHostToHost, s.apart)));
    SEE(WAITS(s.apart, cudaMemcpyAsync(s.host, s.pageable, 4, cudaMemcpyHostToHost, s.apart)));
}

PROBE(wait_in_other_copies) {
    const scene s;
    SEE(WAITS(s.legacy, cudaMemcpyToSymbol(variable, s.pageable, 4)));
    SEE(WAITS(s.legacy, cudaMemcpyFromSymbol(s.pageable, variable, 4)));
    SEE(WAITS(s.legacy, cudaMemcpy2D(s.device, 64, s.pageable, 32, 32, 4, up)));
    SEE(WAITS(s.legacy, cudaMemcpy2D(s.pageable, 64, s.device, 32, 32, 4, down)));
    SEE(WAITS(s.legacy, cudaMemcpyPeer(s.device, 0, s.device + 4, 0, 4)));
}

PROBE(wait_in_fills) {
    const scene s;
    SEE(WAITS(s.legacy, cudaMemset(s.device, 0, 4)));
    SEE(WAITS(s.legacy, cudaMemset(s.device, 0, large)));
    SEE(WAITS(s.legacy, cudaMemset(s.host, 0, 4)));
    SEE(WAITS(s.legacy, cudaMemsetAsync(s.host, 0, 4)));
    SEE(WAITS(s.legacy, cudaMemset2D(s.device, 64, 0, 32, 4)));
}

PROBE(wait_in_frees) {
    const scene s;
    char* small = on_device();
    void* pooled = nullptr;
    ok(cudaMallocAsync(&pooled, 64, s.blocking));
    SEE(WAITS(s.apart, cudaFree(nullptr)));
    SEE(WAITS_ONCE(s.apart, cudaFree(small)));
    SEE(WAITS_ONCE(s.apart, cudaFree(s.device)));
    SEE(WAITS_ONCE(s.apart, cudaFreeHost(s.host)));
    SEE(WAITS_ONCE(s.apart, cudaFree(pooled)));
}

PROBE(wait_in_allocations) {
    const scene s;
    void* p = nullptr;
    SEE(WAITS(s.legacy, cudaMalloc(&p, large)));
    SEE(WAITS(s.legacy, cudaMallocHost(&p, 4 << 20)));
    SEE(WAITS(s.apart, cudaMallocAsync(&p, 64, s.apart)));
    SEE(WAITS_ONCE(s.apart, cudaFreeAsync(p, s.apart)));
    SEE(WAITS_ONCE(s.apart, cudaHostRegister(s.pageable, 4096, 0)));
    SEE(WAITS_ONCE(s.apart, cudaHostUnregister(s.pageable)));
}

PROBE(wait_between_streams) {
    const scene s;
    SEE(WAITS(s.legacy, run_in(s.blocking)));
    SEE(WAITS(s.blocking, run_in(s.legacy)));
    SEE(WAITS(s.legacy, run_in(s.apart)));
    SEE(WAITS(s.apart, run_in(s.legacy)));
    SEE(WAITS(s.blocking, run_in(cudaStreamPerThread)));
    SEE(WAITS(s.legacy, run_in(cudaStreamPerThread)));
    SEE(WAITS(cudaStreamPerThread, run_in(s.legacy)));
}

PROBE(wait_in_idle_streams) {
    const scene s;
    cudaEvent_t event = new_event();
    const auto mark_and_wait = [&](cudaStream_t stream) {
        ok(cudaEventRecord(event, stream));
        return cudaEventSynchronize(event);
    };
    SEE(WAITS(s.blocking, cudaStreamSynchronize(s.legacy)));
    SEE(WAITS(s.legacy, cudaStreamSynchronize(s.blocking)));
    SEE(WAITS(s.blocking, mark_and_wait(s.legacy)));
    SEE(WAITS(s.legacy, mark_and_wait(s.blocking)));
    SEE(WAITS(s.apart, mark_and_wait(s.legacy)));
    SEE(WAITS(s.apart, cudaDeviceSynchronize()));
}

PROBE(wait_in_housekeeping) {
    const scene s;
    size_t size = 0;
    SEE(WAITS(s.legacy, launch()));
    SEE(WAITS(s.legacy, cudaMemGetInfo(&size, &size)));
    SEE(WAITS(s.legacy, cudaSetDevice(0)));
    SEE(WAITS_ONCE(s.apart, cudaDeviceSetLimit(cudaLimitStackSize, 2048)));
    SEE(WAITS_ONCE(s.apart, cudaStreamDestroy(s.apart)));
}

FAULT(wait_missing_after_pageable_upload, missing_wait) {
    constexpr int count = 1 << 18;
    int* device = on_device<int>(count);
    int* seen = pinned<int>();
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
    bool is_ever_stale = false;
    for (int round = 1; round <= 200; ++round) {
        const std::vector<int> values(count, round);
        ok(cudaMemcpy(device, values.data(), count * sizeof(int), up));
        copy_one<<<1, 1, 0, apart>>>(device + count - 1, seen);
        ok(cudaDeviceSynchronize());
        is_ever_stale |= *seen != round;
    }
    SEE(is_ever_stale);
}
