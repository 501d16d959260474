// Programs whose modelled times host_time_test.cpp checks. Each NVTX range is one figure.

#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "cases.cuh"

constexpr size_t mib = 1 << 20;

template <typename Act>
void timed(const char* name, Act act) {
    OK(cudaDeviceSynchronize());
    nvtxRangePushA(name);
    act();
    nvtxRangePop();
}

template <typename Act>
void repeat(int count, Act act) {
    for (int i = 0; i < count; ++i) act();
}

template <typename Act>
void in_threads(int count, Act act) {
    std::vector<std::thread> threads;
    repeat(count, [&] { threads.emplace_back(act); });
    for (std::thread& each : threads) each.join();
}

__host__ __device__ unsigned mix(unsigned value, int round_count) {
    for (int i = 0; i < round_count; ++i) value = value * value + 12345;
    return value;
}

__global__ void do_nothing() {}

__global__ void compute(unsigned* result, int round_count) {
    const unsigned value = mix(threadIdx.x, round_count);
    if (blockIdx.x + threadIdx.x == 0 || value == 1) *result = value;
}

std::atomic<unsigned> host_result = 0;

void compute_on_host(int round_count) {
    host_result = mix(host_result, round_count);
}

CASE(launches) {
    const cudaStream_t stream = new_stream();
    const auto launch = [&] { do_nothing<<<1, 1, 0, stream>>>(); };
    timed("100 launches", [&] { repeat(100, launch); });
    timed("round trip", [&] { launch(), wait_for_gpu(); });
    timed("idle wait", [] { wait_for_gpu(); });

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    repeat(100, launch);
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    timed("graph", [&] { cudaGraphLaunch(executable, stream), wait_for_gpu(); });

    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event();
    float elapsed_ms = 0;
    OK(cudaEventRecord(start, stream));
    launch();
    OK(cudaEventRecord(end, stream));
    OK(cudaEventSynchronize(end));
    OK(cudaEventElapsedTime(&elapsed_ms, start, end));
    printf("%f", 1e6 * elapsed_ms);
}

CASE(copies) {
    constexpr size_t size_bytes = 8 * mib;
    std::vector<char> pageable(size_bytes);
    char* pinned = nullptr;
    char* on_device = nullptr;
    OK(cudaMallocHost(&pinned, 2 * size_bytes));
    OK(cudaMalloc(&on_device, 2 * size_bytes));
    OK(cudaMemset(on_device, 0, 2 * size_bytes));
    const cudaStream_t first = new_stream();
    const cudaStream_t second = new_stream();
    const auto copy = [&](void* to, const void* from, cudaStream_t stream) {
        OK(cudaMemcpyAsync(to, from, size_bytes, cudaMemcpyDefault, stream));
    };
    timed("pinned call", [&] { copy(on_device, pinned, first); });
    timed("pageable call", [&] { copy(on_device, pageable.data(), first); });
    timed("pinned", [&] { copy(on_device, pinned, first), wait_for_gpu(); });
    timed("pageable", [&] { copy(on_device, pageable.data(), first), wait_for_gpu(); });
    timed("pageable back", [&] { copy(pageable.data(), on_device, first); });
    timed("within", [&] { copy(on_device, on_device + size_bytes, first), wait_for_gpu(); });
    timed("both ways", [&] {
        copy(on_device, pinned, first);
        copy(pinned + size_bytes, on_device + size_bytes, second);
        wait_for_gpu();
    });
    timed("twice up", [&] {
        copy(on_device, pinned, first);
        copy(on_device + size_bytes, pinned + size_bytes, second);
        wait_for_gpu();
    });
    timed("first memcpy", [&] { memcpy(pinned, pageable.data(), size_bytes); });
    timed("memcpy", [&] { memcpy(pinned, pageable.data(), size_bytes); });
}

CASE(allocations) {
    void* memory = nullptr;
    timed("first small", [&] { OK(cudaMalloc(&memory, 100)); });
    timed("second small", [&] { OK(cudaMalloc(&memory, 100)); });
    timed("large", [&] { OK(cudaMalloc(&memory, 8 * mib)); });
    timed("pinned", [&] { OK(cudaMallocHost(&memory, 8 * mib)); });

    const auto borrow = [&] {
        OK(cudaMallocAsync(&memory, 8 * mib, nullptr));
        OK(cudaFreeAsync(memory, nullptr));
    };
    borrow();
    timed("trimmed pool", borrow);
    cudaMemPool_t pool = nullptr;
    uint64_t threshold_bytes = UINT64_MAX;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold_bytes));
    timed("kept pool", borrow);
}

CASE(host_code) {
    constexpr int round_count = 1'000'000;
    timed("once", [] { compute_on_host(round_count); });
    timed("twice", [] { compute_on_host(2 * round_count); });
    timed("watching the clock", [] {
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
        while (std::chrono::steady_clock::now() < end) continue;
    });
    timed("in parallel", [] {
        in_threads(4, [] {
            static thread_local volatile unsigned result = 0;
            result = mix(result, round_count);
        });
    });
    timed("spinning", [] {
        std::atomic<bool> is_done = false;
        std::thread worker([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            compute_on_host(round_count);
            is_done = true;
        });
        while (!is_done) continue;
        compute_on_host(round_count);
        worker.join();
    });
    timed("callback", [] {
        OK(cudaLaunchHostFunc(
            nullptr, [](void*) { compute_on_host(round_count); }, nullptr));
        wait_for_gpu();
    });
}

CASE(contention) {
    const auto launch_many = [] {
        repeat(200, [] { do_nothing<<<1, 1, 0, cudaStreamPerThread>>>(); });
    };
    timed("1 thread", [&] { in_threads(1, launch_many); });
    timed("8 threads", [&] { in_threads(8, launch_many); });
}

CASE(concurrent_kernels) {
    unsigned* results = unset<unsigned>(2);
    const cudaStream_t streams[] = {new_stream(), new_stream()};
    const auto in_streams = [&](int stream_count, unsigned block_count, int round_count) {
        for (int i = 0; i < stream_count; ++i)
            compute<<<block_count, 256, 0, streams[i]>>>(results + i, round_count);
        wait_for_gpu();
    };
    timed("1 small", [&] { in_streams(1, 1, 20'000); });
    timed("2 small", [&] { in_streams(2, 1, 20'000); });
    timed("1 large", [&] { in_streams(1, 320, 1000); });
    timed("2 large", [&] { in_streams(2, 320, 1000); });
}
