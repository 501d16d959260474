// Streams, events, host functions and capture.

#include <thread>

#include "probe.cuh"

namespace {

__global__ void add_one(int* value) {
    ++*value;
}

cudaStream_t capturing(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
    ok(launch());
    cudaStream_t stream = new_stream();
    ok(cudaStreamBeginCapture(stream, mode));
    return stream;
}

cudaError_t end_capture(cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    return cudaStreamEndCapture(stream, &graph);
}

cudaStreamCaptureStatus status_of(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    ok(cudaStreamIsCapturing(stream, &status));
    return status;
}

// Makes a call while some other stream is being captured, and then ends that capture.
#define SEE_BESIDE_CAPTURE(...)                \
    do {                                       \
        const cudaStream_t open = capturing(); \
        SEE(__VA_ARGS__);                      \
        SEE(end_capture(open));                \
    } while (false)

}  // namespace

PROBE(stream_handles) {
    cudaStream_t stream = nullptr;
    unsigned flags = 9;
    SEE(cudaStreamCreate(nullptr));
    SEE(cudaStreamCreateWithFlags(&stream, 2));
    SEE(cudaStreamDestroy(nullptr));
    SEE(cudaStreamDestroy(cudaStreamLegacy));
    SEE(cudaStreamDestroy(cudaStreamPerThread));
    SEE(cudaStreamQuery(new_stream()));
    SEE(cudaStreamGetFlags(new_stream(cudaStreamNonBlocking), &flags));
    SEE(flags);
    SEE(cudaStreamGetFlags(nullptr, &flags));
    SEE(flags);
}

PROBE(stream_priorities) {
    int least = 9;
    int greatest = 9;
    const auto granted = [](int wanted) {
        cudaStream_t stream = nullptr;
        ok(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, wanted));
        ok(cudaStreamGetPriority(stream, &wanted));
        return wanted;
    };
    SEE(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    SEE(least);
    SEE(greatest < least);
    SEE(granted(-1));
    SEE(granted(-100) == greatest);
    SEE(granted(100) == least);
}

PROBE(event_handles) {
    cudaEvent_t event = nullptr;
    SEE(cudaEventCreate(nullptr));
    SEE(cudaEventCreateWithFlags(&event, 0x100));
    SEE(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    SEE(cudaEventRecord(nullptr));
    SEE(cudaEventQuery(nullptr));
    SEE(cudaEventSynchronize(nullptr));
    SEE(cudaEventDestroy(nullptr));
    SEE(cudaStreamWaitEvent(nullptr, nullptr));
    SEE(cudaStreamWaitEvent(nullptr, event, 8));
}

PROBE(event_never_recorded) {
    cudaEvent_t event = new_event();
    float ms = 0;
    SEE(cudaEventQuery(event));
    SEE(cudaEventSynchronize(event));
    SEE(cudaStreamWaitEvent(new_stream(), event));
    SEE(cudaEventElapsedTime(&ms, event, event));
}

PROBE(event_times) {
    cudaEvent_t first = new_event();
    cudaEvent_t second = new_event();
    cudaEvent_t untimed = new_event(cudaEventDisableTiming);
    float ms = 1;
    for (cudaEvent_t each : {first, second, untimed}) {
        ok(cudaEventRecord(each));
        ok(launch());
    }
    ok(cudaDeviceSynchronize());
    SEE(cudaEventElapsedTime(&ms, first, first));
    SEE(ms);
    SEE(cudaEventElapsedTime(&ms, second, first));
    SEE(ms < 0);
    SEE(cudaEventElapsedTime(&ms, first, untimed));
    SEE(cudaEventElapsedTime(nullptr, first, second));
    SEE(cudaEventElapsedTime(&ms, first, nullptr));
}

PROBE(host_functions) {
    const cudaStreamCallback_t callback = [](cudaStream_t stream, cudaError_t status, void*) {
        SEE(stream == nullptr);
        SEE(status);
    };
    SEE(cudaStreamAddCallback(nullptr, nullptr, nullptr, 0));
    SEE(cudaStreamAddCallback(nullptr, callback, nullptr, 1));
    ok(cudaStreamAddCallback(nullptr, callback, nullptr, 0));
    ok(cudaDeviceSynchronize());
}

PROBE(host_function_calls_cuda) {
    const cudaHostFn_t function = [](void*) {
        void* p = nullptr;
        int device = 0;
        SEE(cudaMalloc(&p, 1));
        SEE(cudaStreamQuery(nullptr));
        SEE(cudaGetDevice(&device));
    };
    ok(cudaLaunchHostFunc(new_stream(), function, nullptr));
    SEE(cudaDeviceSynchronize());
}

PROBE(capture_begins_and_ends) {
    cudaStream_t stream = new_stream();
    SEE(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureMode(3)));
    SEE(end_capture(stream));
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    SEE(status_of(stream));
    SEE(end_capture(stream));
    SEE(status_of(stream));
    SEE(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    SEE(end_capture(cudaStreamPerThread));
}

PROBE(capture_is_spoiled) {
    cudaStream_t stream = capturing();
    SEE(cudaStreamSynchronize(stream));
    SEE(status_of(stream));
    SEE(launch(1, 1, 0, stream));
    SEE(cudaEventRecord(new_event(), stream));
    SEE(end_capture(stream));
    SEE(launch(1, 1, 0, stream));
    stream = capturing();
    SEE(launch(1, 2048, 0, stream));
    SEE(end_capture(stream));
}

PROBE(capture_forbids_allocation) {
    void* p = nullptr;
    char* device = on_device();
    char* host = pinned();
    SEE_BESIDE_CAPTURE(cudaMalloc(&p, 16));
    SEE_BESIDE_CAPTURE(cudaMallocHost(&p, 16));
    SEE_BESIDE_CAPTURE(cudaFree(device));
    SEE_BESIDE_CAPTURE(cudaFreeHost(host));
    cudaStream_t stream = capturing(cudaStreamCaptureModeRelaxed);
    SEE(cudaMalloc(&p, 16));
    SEE(cudaFree(p));
    SEE(end_capture(stream));
}

PROBE(capture_forbids_waits) {
    cudaStream_t other = new_stream(cudaStreamNonBlocking);
    cudaEvent_t event = new_event();
    ok(cudaEventRecord(event, other));
    SEE_BESIDE_CAPTURE(cudaDeviceSynchronize());
    SEE_BESIDE_CAPTURE(cudaStreamSynchronize(other));
    SEE_BESIDE_CAPTURE(cudaStreamQuery(other));
    SEE_BESIDE_CAPTURE(cudaEventSynchronize(event));
    SEE_BESIDE_CAPTURE(cudaEventQuery(event));
    cudaStream_t stream = capturing(cudaStreamCaptureModeRelaxed);
    SEE(cudaDeviceSynchronize());
    SEE(end_capture(stream));
}

PROBE(capture_and_the_legacy_stream) {
    char* device = on_device();
    char byte = 0;
    cudaEvent_t event = new_event();
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    SEE_BESIDE_CAPTURE(launch());
    SEE_BESIDE_CAPTURE(cudaMemcpy(&byte, device, 1, down));
    SEE_BESIDE_CAPTURE(cudaEventRecord(event));
    SEE_BESIDE_CAPTURE(cudaStreamSynchronize(nullptr));
    SEE_BESIDE_CAPTURE(cudaStreamIsCapturing(nullptr, &status));
}

PROBE(capture_forks) {
    cudaStream_t branch = new_stream();
    cudaEvent_t event = new_event();
    cudaEvent_t outside = new_event();
    ok(cudaEventRecord(outside));
    cudaStream_t stream = capturing();
    ok(cudaEventRecord(event, stream));
    SEE(cudaStreamWaitEvent(branch, event));
    SEE(status_of(branch));
    SEE(launch(1, 1, 0, branch));
    SEE(end_capture(stream));
    stream = capturing();
    SEE(cudaStreamWaitEvent(stream, outside));
    SEE(end_capture(stream));
    stream = capturing();
    ok(cudaEventRecord(event, stream));
    SEE(cudaEventQuery(event));
    SEE(end_capture(stream));
}

PROBE(capture_and_other_threads) {
    void* p = nullptr;
    cudaStream_t stream = capturing();
    std::thread([&] { SEE(cudaMalloc(&p, 16)); }).join();
    SEE(end_capture(stream));
    stream = capturing(cudaStreamCaptureModeThreadLocal);
    std::thread([&] { SEE(cudaMalloc(&p, 16)); }).join();
    std::thread([&] { SEE(end_capture(stream)); }).join();
    stream = capturing(cudaStreamCaptureModeRelaxed);
    std::thread([&] { SEE(end_capture(stream)); }).join();
}

PROBE(graph_runs) {
    int* value = on_device<int>();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    size_t count = 0;
    cudaStream_t stream = capturing();
    ok(cudaMemsetAsync(value + 1, 0, 4, stream));
    add_one<<<1, 1, 0, stream>>>(value);
    ok(cudaStreamEndCapture(stream, &graph));
    SEE(fetch(value));
    SEE(cudaGraphGetNodes(graph, nullptr, &count));
    SEE(count);
    SEE(cudaGraphInstantiate(&runnable, graph));
    SEE(cudaGraphDestroy(graph));
    SEE(cudaGraphLaunch(runnable, stream));
    SEE(cudaGraphLaunch(runnable, nullptr));
    SEE(fetch(value));
    SEE(cudaGraphLaunch(nullptr, stream));
    SEE(cudaGraphDestroy(nullptr));
}
