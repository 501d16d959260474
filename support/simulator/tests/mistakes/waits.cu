// Missing waits, and the stricter rules of platforms with no concurrent access.

#include <vector>

#include "../cases.cuh"

__global__ void copy(const int* from, int* to) {
    // diagnosis: missing_wait two_streams
    // diagnosis: missing_wait event_recorded_too_early
    // diagnosis: missing_wait non_blocking_stream
    // diagnosis: missing_wait kernel_after_memset
    // diagnosis: missing_wait kernel_after_upload
    // diagnosis: not_attached attached_to_the_host SIM_PLATFORM=jetson
    *to = *from;
}

__global__ void count(int* total) {
    atomicAdd(total, 1);
}

CASE(two_streams) {
    int* values = managed<int>(3);
    copy<<<1, 1, 0, new_stream()>>>(values, values + 1);
    copy<<<1, 1, 0, new_stream()>>>(values + 1, values + 2);
}

CASE(event_recorded_too_early) {
    int* values = managed<int>(3);
    cudaStream_t first = new_stream();
    cudaStream_t second = new_stream();
    cudaEvent_t event = new_event();
    OK(cudaEventRecord(event, first));
    copy<<<1, 1, 0, first>>>(values, values + 1);
    OK(cudaStreamWaitEvent(second, event));
    copy<<<1, 1, 0, second>>>(values + 2, values);
}

CASE(non_blocking_stream) {
    int* values = managed<int>(2);
    OK(cudaMemsetAsync(values, 0, sizeof(int)));
    copy<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values, values + 1);
}

CASE(only_the_later_reader_awaited) {
    int* values = managed<int>(3);
    cudaStream_t later = new_stream();
    copy<<<1, 1, 0, new_stream()>>>(values, values + 1);
    copy<<<1, 1, 0, later>>>(values, values + 2);
    OK(cudaStreamSynchronize(later));
    // diagnosis: missing_wait only_the_later_reader_awaited
    values[0] = 1;
}

CASE(page_touched_before_the_launch) {
    int* total = managed<int>();
    printf("%d\n", *total);
    count<<<1, 1>>>(total);
    // diagnosis: missing_wait page_touched_before_the_launch
    printf("%d\n", *total);
}

CASE(source_reused_too_early) {
    int* staging = nullptr;
    OK(cudaMallocHost(&staging, sizeof(int)));
    OK(cudaMemcpyAsync(managed<int>(), staging, sizeof(int), cudaMemcpyHostToDevice, new_stream()));
    // diagnosis: missing_wait source_reused_too_early
    *staging = 2;
}

CASE(freed_in_another_stream) {
    cudaStream_t stream = new_stream();
    int* total = nullptr;
    OK(cudaMallocAsync(&total, sizeof(int), stream));
    count<<<1, 1, 0, stream>>>(total);
    // diagnosis: missing_wait freed_in_another_stream
    OK(cudaFreeAsync(total, new_stream()));
}

CASE(timed_too_early) {
    cudaEvent_t events[2];
    for (cudaEvent_t& each : events) {
        OK(cudaEventCreate(&each));
        count<<<1, 1>>>(managed<int>());
        OK(cudaEventRecord(each));
    }
    float milliseconds = 0;
    // diagnosis: missing_wait timed_too_early
    cudaEventElapsedTime(&milliseconds, events[0], events[1]);
}

__global__ void greet() {
    printf("hello\n");
}

CASE(ends_before_the_greeting) {
    // diagnosis: missing_wait ends_before_the_greeting
    greet<<<1, 1>>>();
}

CASE(after_many_harmless_failures) {
    for (int i = 0; i < 1000; ++i) cudaSetDevice(1);
    // diagnosis: unread_launch_error after_many_harmless_failures
    cudaLaunchKernel(greet, 1, 2048, nullptr);
}

CASE(unrelated_memory) {
    int* unrelated = managed<int>();
    count<<<1, 1>>>(managed<int>());
    // diagnosis: no_concurrent_access unrelated_memory SIM_PLATFORM=kepler
    // diagnosis: no_concurrent_access unrelated_memory SIM_PLATFORM=wsl
    // diagnosis: no_concurrent_access unrelated_memory SIM_PLATFORM=jetson
    *unrelated = 1;
}

CASE(attached_to_the_host) {
    int* values = nullptr;
    OK(cudaMallocManaged(&values, 2 * sizeof(int), cudaMemAttachHost));
    copy<<<1, 1>>>(values, values + 1);
}

CASE(injected_launch_failure) {
    // diagnosis: unread_launch_error injected_launch_failure SIM_FAIL=launch
    // diagnosis: unread_launch_error injected_launch_failure SIM_PLATFORM=none
    count<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
}

// --- Calls that seem to finish their work before they return, and do not ---

CASE(host_after_memset) {
    int* value = managed<int>();
    OK(cudaMemset(value, 0, sizeof(int)));  // BUG
    // diagnosis: missing_wait host_after_memset
    *value = 1;
}

CASE(kernel_after_memset) {
    int* values = unset<int>(2);
    OK(cudaMemset(values, 0, sizeof(int)));  // BUG
    copy<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values, values + 1);
}

CASE(kernel_after_upload) {
    const std::vector<int> source(1 << 20, 1);
    int* result = managed<int>();
    int* values = unset<int>(source.size());
    OK(cudaMemcpy(values, source.data(), source.size() * 4, cudaMemcpyHostToDevice));  // BUG
    copy<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(values + source.size() - 1, result);
}
