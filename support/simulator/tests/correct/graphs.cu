// Graphs that are built by hand, changed and launched.

#include "../elementwise.cuh"
#include "../graph_builder.cuh"

__global__ void sum_of_two(int* sum, const int* a, const int* b) {
    sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

CASE(every_kind_of_node) {
    constexpr int n = 24;
    int* values = unset<int>(3 * n);
    static int on_host[n];
    static int total;

    graph_builder whole;
    const cudaMemsetParams pattern = {values, 0, 0x01020304, 4, n, 1};
    cudaGraphNode_t set, child, both, count;
    OK(cudaGraphAddMemsetNode(&set, whole.graph, nullptr, 0, &pattern));
    graph_builder inner;
    inner.kernel({inner.kernel({}, fill, n, values + n, n, 5)}, add, n, values + n, n, 2);
    OK(cudaGraphAddChildGraphNode(&child, whole.graph, nullptr, 0, inner.graph));
    OK(cudaGraphDestroy(inner.graph));
    OK(cudaGraphAddEmptyNode(&both, whole.graph, nodes{set, child}.data(), 2));
    const cudaGraphNode_t sum = whole.kernel<int*, const int*, const int*>(
        {both}, sum_of_two, n, values + 2 * n, values, values + n);
    const cudaGraphNode_t fetch = whole.copy({sum}, on_host, values + 2 * n, sizeof on_host);
    const cudaHostNodeParams adding = {[](void* result) {
                                           for (int each : on_host)
                                               *static_cast<int*>(result) += each & 0xff;
                                       },
                                       &total};
    OK(cudaGraphAddHostNode(&count, whole.graph, &fetch, 1, &adding));

    size_t edge_count = 0, root_count = 0;
    cudaGraphNodeType type;
    OK(cudaGraphGetEdges(whole.graph, nullptr, nullptr, nullptr, &edge_count));
    OK(cudaGraphGetRootNodes(whole.graph, nullptr, &root_count));
    OK(cudaGraphNodeGetType(child, &type));
    REQUIRE(edge_count == 5 && root_count == 2 && type == cudaGraphNodeTypeGraph);
    const cudaGraphExec_t executable = whole.instantiate();
    for (int i = 0; i < 2; ++i) run_graph(executable);
    REQUIRE(on_host[n - 1] == 0x0102030b && total == 2 * n * 11);
}

CASE(edges_decide_the_order) {
    int* value = managed<int>();
    graph_builder whole;
    const cudaGraphNode_t later = whole.kernel({}, add, 1, value, 1, 3);
    const cudaGraphNode_t earlier = whole.kernel({}, fill, 1, value, 1, 10);
    OK(cudaGraphAddDependencies(whole.graph, &earlier, &later, nullptr, 1));
    run_graph(whole.instantiate());
    REQUIRE(*value == 13);

    OK(cudaGraphRemoveDependencies(whole.graph, &earlier, &later, nullptr, 1));
    OK(cudaGraphAddDependencies(whole.graph, &later, &earlier, nullptr, 1));
    run_graph(whole.instantiate());
    REQUIRE(*value == 10);
}

CASE(parameters_change_only_where_they_are_set) {
    int* value = managed<int>();
    graph_builder whole;
    const cudaGraphNode_t node = whole.kernel({}, add, 1, value, 1, 1);
    const cudaGraphExec_t executable = whole.instantiate();
    cudaGraph_t clone = nullptr;
    OK(cudaGraphClone(&clone, whole.graph));

    cudaKernelNodeParams parameters = {};
    OK(cudaGraphKernelNodeGetParams(node, &parameters));
    REQUIRE(parameters.func == (void*)add &&
            *static_cast<int**>(parameters.kernelParams[0]) == value);
    int one = 1, amount = 10;
    void* arguments[] = {&value, &one, &amount};
    parameters.kernelParams = arguments;
    OK(cudaGraphKernelNodeSetParams(node, &parameters));
    run_graph(executable);
    REQUIRE(*value == 1);

    cudaGraphExecUpdateResultInfo info;
    OK(cudaGraphExecUpdate(executable, whole.graph, &info));
    run_graph(executable);
    amount = 100;
    OK(cudaGraphExecKernelNodeSetParams(executable, node, &parameters));
    run_graph(executable);
    OK(cudaGraphNodeSetEnabled(executable, node, 0));
    run_graph(executable);
    REQUIRE(*value == 111);

    cudaGraphNode_t twin = nullptr;
    cudaGraphExec_t of_clone = nullptr;
    OK(cudaGraphNodeFindInClone(&twin, node, clone));
    OK(cudaGraphInstantiate(&of_clone, clone, 0));
    run_graph(of_clone);
    REQUIRE(twin != node && *value == 112);
}

CASE(a_node_is_added_to_a_capture) {
    int* value = managed<int>();
    const cudaStream_t stream = new_stream();
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    fill<<<1, 1, 0, stream>>>(value, 1, 4);
    graph_builder whole;
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t* before = nullptr;
    size_t count = 0;
    OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &whole.graph, &before, nullptr, &count));
    cudaGraphNode_t added = whole.kernel({before, before + count}, add, 1, value, 1, 20);
    OK(cudaStreamUpdateCaptureDependencies(stream, &added, nullptr, 1,
                                           cudaStreamSetCaptureDependencies));
    add<<<1, 1, 0, stream>>>(value, 1, 300);
    OK(cudaStreamEndCapture(stream, &whole.graph));
    run_graph(whole.instantiate());
    REQUIRE(*value == 324);
}

CASE(launches_of_one_executable_never_overlap) {
    int* value = managed<int>();
    graph_builder whole;
    whole.kernel({}, add, 1, value, 1, 1);
    const cudaGraphExec_t executable = whole.instantiate();
    for (int i = 0; i < 3; ++i) OK(cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking)));
    wait_for_gpu();
    REQUIRE(*value == 3);
}

__global__ void iterate(float* value, int count) {
    float x = 1;
    for (int i = 0; i < count; ++i) x = x * 0.5f + i;
    *value = x;
}

float milliseconds_of_four(bool is_chain) {
    float* values = unset<float>(4);
    graph_builder whole;
    nodes before;
    for (int i = 0; i < 4; ++i) {
        const cudaGraphNode_t node = whole.kernel(before, iterate, 1, values + i, 100'000);
        if (is_chain) before = {node};
    }
    const cudaGraphExec_t executable = whole.instantiate();
    cudaEvent_t start = new_event(), end = new_event();
    OK(cudaEventRecord(start));
    OK(cudaGraphLaunch(executable, nullptr));
    OK(cudaEventRecord(end));
    OK(cudaEventSynchronize(end));
    float milliseconds = 0;
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
}

CASE(independent_nodes_overlap) {
    REQUIRE(milliseconds_of_four(true) > 3 * milliseconds_of_four(false));
}
