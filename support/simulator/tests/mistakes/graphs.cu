// Graphs that lack an edge, or outlive their memory.

#include "../graph_builder.cuh"

__global__ void produce(int* values) {
    values[threadIdx.x] = 1;
}

__global__ void consume(int* values, int* copy) {
    // diagnosis: missing_wait edge_is_missing
    // diagnosis: missing_wait edge_to_child_is_missing
    // diagnosis: missing_wait captured_streams_are_not_ordered
    copy[threadIdx.x] = values[threadIdx.x];
}

CASE(edge_is_missing) {
    int* values = managed<int>(8);
    graph_builder whole;
    whole.kernel({}, produce, 8, values);
    whole.kernel({}, consume, 8, values, managed<int>(8));
    run_graph(whole.instantiate());
}

CASE(edge_to_child_is_missing) {
    int* values = managed<int>(8);
    graph_builder whole, inner;
    whole.kernel({}, produce, 8, values);
    inner.kernel({}, consume, 8, values, managed<int>(8));
    cudaGraphNode_t child;
    OK(cudaGraphAddChildGraphNode(&child, whole.graph, nullptr, 0, inner.graph));
    run_graph(whole.instantiate());
}

CASE(captured_streams_are_not_ordered) {
    int* values = managed<int>(16);
    const cudaStream_t origin = new_stream(), branch = new_stream();
    cudaEvent_t event = new_event();
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(event, origin));
    OK(cudaStreamWaitEvent(branch, event));
    produce<<<1, 8, 0, origin>>>(values);  // BUG
    consume<<<1, 8, 0, branch>>>(values, values + 8);
    OK(cudaEventRecord(event, branch));
    OK(cudaStreamWaitEvent(origin, event));
    graph_builder whole;
    OK(cudaStreamEndCapture(origin, &whole.graph));
    run_graph(whole.instantiate());
}

CASE(host_reads_a_branch_early) {
    int* values = managed<int>(16);
    graph_builder whole;
    whole.kernel({}, produce, 8, values);
    whole.kernel({}, produce, 8, values + 8);
    OK(cudaGraphLaunch(whole.instantiate(), nullptr));
    // diagnosis: missing_wait host_reads_a_branch_early
    REQUIRE(values[8] == 1);
}

CASE(memory_is_freed_before_the_launch) {
    int* values = managed<int>(2);
    graph_builder whole;
    whole.copy({}, values, values + 1, sizeof(int));
    const cudaGraphExec_t executable = whole.instantiate();
    OK(cudaFree(values));
    // diagnosis: use_after_free memory_is_freed_before_the_launch
    OK(cudaGraphLaunch(executable, nullptr));
}
