// Measures what it costs to submit work and to wait for it, for cards/calls.txt.

#include <atomic>
#include <thread>

#include "calls.cuh"

__global__ void do_nothing() {}

void CUDART_CB do_nothing_on_host(void*) {}

// From one launch to the next, whichever thread makes it, once more threads are no faster.
double contended_launch_us() {
    constexpr int launch_count = 300;
    const int thread_count = std::clamp<int>(std::thread::hardware_concurrency(), 1, 8);
    std::vector<cudaStream_t> streams(thread_count);
    std::generate(streams.begin(), streams.end(), new_stream);
    return median([&] {
        std::atomic<int> ready_count = 0;
        std::vector<double> each_us(thread_count);
        std::vector<std::thread> threads;
        threads.reserve(thread_count);
        for (int i = 0; i < thread_count; ++i) {
            threads.emplace_back([&, i] {
                check(cudaStreamSynchronize(streams[i]));
                for (++ready_count; ready_count < thread_count;) std::this_thread::yield();
                each_us[i] = host_us([&] { do_nothing<<<1, 1, 0, streams[i]>>>(); }, launch_count);
            });
        }
        for (std::thread& each : threads) each.join();
        return *std::max_element(each_us.begin(), each_us.end()) / thread_count;
    });
}

double graph_kernel_us(cudaStream_t stream) {
    constexpr int node_count = 100;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < node_count; ++i) do_nothing<<<1, 1, 0, stream>>>();
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    return queued_us(
               stream, [&] { check(cudaGraphLaunch(executable, stream)); }, 5) /
           node_count;
}

int main() {
    const cudaStream_t stream = new_stream();
    const cudaEvent_t event = new_event();
    char* pinned = nullptr;
    char* on_device = nullptr;
    check(cudaMallocHost(&pinned, 4));
    check(cudaMalloc(&on_device, 4));

    const auto launch = [&] { do_nothing<<<1, 1, 0, stream>>>(); };
    const auto download = [&] {
        check(cudaMemcpyAsync(pinned, on_device, 4, cudaMemcpyDeviceToHost, stream));
    };
    const auto wait = [&] { check(cudaStreamSynchronize(stream)); };
    const auto round_trip_us = [&](auto submit) {
        return median([&] { return host_us([&] { submit(), wait(); }, 20); });
    };

    const double launch_us = call_us(launch);
    const double submit_us = call_us(download);
    report("cheap_call_ns", 1e3 * call_us(wait));
    report("launch_call_ns", 1e3 * launch_us);
    report("submit_call_ns", 1e3 * submit_us);
    report("runtime_lock_ns", 1e3 * contended_launch_us());

    const double kernel_us = queued_us(stream, launch);
    const double signal_us = (round_trip_us(launch) - launch_us - kernel_us) / 2;
    report("signal_ns", 1e3 * signal_us);
    report("queued_kernel_ns", 1e3 * kernel_us);
    report("graph_kernel_ns", 1e3 * graph_kernel_us(stream));
    report("timed_event_ns",
           1e3 * queued_us(stream, [&] { check(cudaEventRecord(event, stream)); }));

    const double both_us = queued_us(stream, [&] { launch(), download(); });
    report("engine_change_ns", 1e3 * (both_us - kernel_us - queued_us(stream, download)) / 2);

    const auto call_back = [&] { check(cudaLaunchHostFunc(stream, do_nothing_on_host, nullptr)); };
    report("host_function_ns", 1e3 * (round_trip_us(call_back) - submit_us - 2 * signal_us));
    report("stream_creation_ns", 1e3 * median([] { return host_us(new_stream); }));
    check(cudaDeviceSynchronize());
}
