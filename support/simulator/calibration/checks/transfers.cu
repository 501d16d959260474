// Copies, fills, and work that is made of many calls.

#include <array>
#include <cmath>

#include "simulator/calibration/checks/timed_case.cuh"

enum class host_memory { pageable, pinned };

static double time_copy(host_memory memory, cudaMemcpyKind direction, int size_bytes) {
    const int count = size_bytes / sizeof(float);
    const auto device = random_floats(count, 1), pinned = pinned_floats(count);
    std::vector<float> pageable(pinned.get(), pinned.get() + count);
    float* to = memory == host_memory::pinned ? pinned.get() : pageable.data();
    float* from = device.get();
    if (direction == cudaMemcpyHostToDevice) std::swap(to, from);
    return time_us([&] { check(cudaMemcpy(to, from, size_bytes, direction)); });
}

constexpr cudaMemcpyKind upload = cudaMemcpyHostToDevice, download = cudaMemcpyDeviceToHost;

TIMED(pinned_upload_200kb) {
    return time_copy(host_memory::pinned, upload, 200'000);
}
TIMED(pinned_upload_24mb) {
    return time_copy(host_memory::pinned, upload, 24'000'000);
}
TIMED(pinned_download_3mb) {
    return time_copy(host_memory::pinned, download, 3'000'000);
}
TIMED(pageable_upload_400kb) {
    return time_copy(host_memory::pageable, upload, 400'000);
}
TIMED(pageable_upload_12mb) {
    return time_copy(host_memory::pageable, upload, 12'000'000);
}
TIMED(pageable_download_40kb) {
    return time_copy(host_memory::pageable, download, 40'000);
}
TIMED(pageable_download_20mb) {
    return time_copy(host_memory::pageable, download, 20'000'000);
}

TIMED(device_to_device) {
    const int count = 10'000'000;
    const auto from = random_floats(count), to = device_array(count);
    return time_us([&] {
        check(cudaMemcpy(to.get(), from.get(), count * sizeof(float), cudaMemcpyDeviceToDevice));
    });
}

TIMED(fill_device) {
    const int count = 25'000'000;
    const auto values = device_array(count);
    return time_us([&] { check(cudaMemset(values.get(), 0xff, count * sizeof(float))); });
}

__global__ void relax(int count, int steps, const float* in, float* out) {
    const int i = thread_index();
    if (i >= count) return;
    float x = in[i];
    for (int step = 0; step < steps; ++step) x = sqrtf(x + 2);
    out[i] = x;
}

static void launch_relax(int count, int steps, const float* in, float* out,
                         cudaStream_t stream = nullptr) {
    relax<<<blocks_for(count), block_size, 0, stream>>>(count, steps, in, out);
}

TIMED(pinned_read_in_place) {
    const int count = 2'000'000;
    const auto in = pinned_floats(count), out = device_array(count);
    return time_us([&] { launch_relax(count, 1, in.get(), out.get()); });
}

// They block, so the events in the default stream come before and after all their work.
struct four_streams : std::array<cudaStream_t, 4> {
    four_streams() {
        for (cudaStream_t& stream : *this) check(cudaStreamCreate(&stream));
    }
    ~four_streams() {
        for (cudaStream_t stream : *this) check(cudaStreamDestroy(stream));
    }
};

constexpr int tiny_count = 2000, tiny_launches = 150;

static void launch_many(float* values, cudaStream_t stream) {
    for (int i = 0; i < tiny_launches; ++i) launch_relax(tiny_count, 1, values, values, stream);
}

TIMED(many_launches) {
    const auto values = random_floats(tiny_count);
    return time_us([&] { launch_many(values.get(), nullptr); });
}

TIMED(many_launches_in_graph) {
    const auto values = random_floats(tiny_count);
    const four_streams streams;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    check(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    launch_many(values.get(), streams[0]);
    check(cudaStreamEndCapture(streams[0], &graph));
    check(cudaGraphInstantiate(&runnable, graph, 0));
    const double elapsed_us = time_us([&] { check(cudaGraphLaunch(runnable, streams[0])); });
    check(cudaGraphExecDestroy(runnable));
    check(cudaGraphDestroy(graph));
    return elapsed_us;
}

TIMED(concurrent_kernels) {
    const int count = 2048;
    const four_streams streams;
    const auto values = random_floats(count * streams.size());
    return time_us([&] {
        float* part = values.get();
        for (cudaStream_t stream : streams) {
            launch_relax(count, 2000, part, part, stream);
            part += count;
        }
    });
}

TIMED(pipeline) {
    const int chunks = 8, count = 400'000, size_bytes = count * sizeof(float);
    const four_streams streams;
    const auto host = pinned_floats(chunks * count), device = device_array(chunks * count);
    return time_us([&] {
        for (int chunk = 0; chunk < chunks; ++chunk) {
            cudaStream_t stream = streams[chunk % streams.size()];
            float *on_host = &host[chunk * count], *on_device = device.get() + chunk * count;
            check(cudaMemcpyAsync(on_device, on_host, size_bytes, upload, stream));
            launch_relax(count, 4, on_device, on_device, stream);
            check(cudaMemcpyAsync(on_host, on_device, size_bytes, download, stream));
        }
    });
}
