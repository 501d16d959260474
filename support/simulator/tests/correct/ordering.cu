// Every way of ordering work: default streams, host functions, pools and graphs.
// run with: SIM_PLATFORM=kepler

#include <future>
#include <mutex>

#include "../cases.cuh"
#include "../elementwise.cuh"

__global__ void add(int* value, int amount) {
    *value += amount;
}

CASE(the_legacy_stream_waits_and_is_waited_for) {
    int* value = managed<int>();
    add<<<1, 1, 0, new_stream()>>>(value, 1);
    add<<<1, 1>>>(value, 2);
    add<<<1, 1, 0, cudaStreamPerThread>>>(value, 4);
    OK(cudaStreamSynchronize(nullptr));
    REQUIRE(*value == 7);
}

CASE(a_host_function_wakes_the_host_with_no_wait) {
    struct state {
        int* value = managed<int>();
        std::mutex lock;
        std::promise<int> seen;
    } shared;
    cudaStream_t stream = new_stream(cudaStreamNonBlocking);
    add<<<1, 1, 0, stream>>>(shared.value, 5);
    {
        const std::lock_guard held(shared.lock);  // which the function needs too
        const cudaHostFn_t report = [](void* data) {
            auto& shared = *static_cast<state*>(data);
            const std::lock_guard held(shared.lock);
            shared.seen.set_value((*shared.value)++);
        };
        OK(cudaLaunchHostFunc(stream, report, &shared));
        REQUIRE(cudaStreamQuery(stream) == cudaErrorNotReady);
    }
    REQUIRE(shared.seen.get_future().get() == 5 && *shared.value == 6);
    OK(cudaStreamSynchronize(stream));
}

CASE(stream_ordered_allocation) {
    cudaStream_t stream = new_stream();
    int* value = nullptr;
    int result = 0;
    OK(cudaMallocAsync(&value, sizeof(int), stream));
    OK(cudaMemsetAsync(value, 0, sizeof(int), stream));
    add<<<1, 1, 0, stream>>>(value, 3);
    OK(cudaMemcpyAsync(&result, value, sizeof(int), cudaMemcpyDeviceToHost, stream));
    OK(cudaFreeAsync(value, stream));
    OK(cudaStreamSynchronize(stream));
    REQUIRE(result == 3);
    OK(cudaStreamDestroy(stream));
}

CASE(a_captured_graph_runs_only_when_launched) {
    int* values = managed<int>(2);
    cudaStream_t origin = new_stream();
    cudaStream_t branch = new_stream();
    cudaEvent_t event = new_event();

    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    add<<<1, 1, 0, origin>>>(values, 1);
    OK(cudaEventRecord(event, origin));
    OK(cudaStreamWaitEvent(branch, event));
    OK(cudaMemcpyAsync(values + 1, values, sizeof(int), cudaMemcpyDefault, branch));
    OK(cudaEventRecord(event, branch));
    OK(cudaStreamWaitEvent(origin, event));
    cudaGraph_t graph = nullptr;
    OK(cudaStreamEndCapture(origin, &graph));

    size_t node_count = 0;
    cudaGraphExec_t executable = nullptr;
    OK(cudaGraphGetNodes(graph, nullptr, &node_count));
    OK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
    OK(cudaGraphDestroy(graph));
    REQUIRE(node_count == 2 && values[0] == 0);
    for (int i = 0; i < 3; ++i) OK(cudaGraphLaunch(executable, origin));
    OK(cudaStreamSynchronize(origin));
    REQUIRE(values[0] == 3 && values[1] == 3);
    OK(cudaGraphExecDestroy(executable));
}

CASE(a_wait_spoils_a_capture) {
    cudaStream_t stream = new_stream();
    cudaGraph_t graph = nullptr;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    REQUIRE(cudaStreamSynchronize(stream) == cudaErrorStreamCaptureUnsupported);
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
    REQUIRE(graph == nullptr && cudaGetLastError() != cudaSuccess);
}

CASE(registered_memory) {
    static int on_host[2] = {1, 1};
    int* on_device = nullptr;
    OK(cudaHostRegister(on_host, sizeof(int), cudaHostRegisterMapped));
    OK(cudaHostGetDevicePointer(&on_device, on_host, 0));
    add<<<1, 1>>>(on_device, 1);
    ++on_host[1];
    wait_for_gpu();
    OK(cudaHostUnregister(on_host));
    REQUIRE(on_host[0] == 2 && on_host[1] == 2);
}

// An event orders two non-blocking streams and times the work between them.
CASE(streams_events) {
    const int n = 1024;
    int *v = unset<int>(n), *host;
    cudaStream_t producer = new_stream(cudaStreamNonBlocking);
    cudaStream_t consumer = new_stream(cudaStreamNonBlocking);
    cudaEvent_t begin = new_event(), end = new_event(), ready;
    OK(cudaMallocHost(&host, n * sizeof(int)));
    OK(cudaEventCreateWithFlags(&ready, cudaEventDisableTiming));

    OK(cudaEventRecord(begin, producer));
    fill<<<4, 256, 0, producer>>>(v, n, 40);
    OK(cudaEventRecord(ready, producer));
    OK(cudaStreamWaitEvent(consumer, ready));
    add<<<4, 256, 0, consumer>>>(v, n, 2);
    OK(cudaMemcpyAsync(host, v, n * sizeof(int), cudaMemcpyDeviceToHost, consumer));
    OK(cudaEventRecord(end, consumer));
    cudaError_t state;
    while ((state = cudaEventQuery(end)) == cudaErrorNotReady) {
    }  // polling must terminate
    OK(state);
    for (int i = 0; i < n; ++i) REQUIRE(host[i] == 42);

    float ms = -1;
    OK(cudaEventElapsedTime(&ms, begin, end));
    REQUIRE(ms >= 0);
    for (cudaEvent_t e : {begin, ready, end}) OK(cudaEventDestroy(e));
    for (cudaStream_t s : {producer, consumer}) OK(cudaStreamDestroy(s));
    OK(cudaFreeHost(host));
    OK(cudaFree(v));
}
