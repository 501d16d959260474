// Calls that seem to finish their work before they return, and do not.

#include <vector>

#include "../cases.cuh"

__global__ void copy(const int* from, int* to) {
    // diagnosis: missing_wait kernel_after_memset
    // diagnosis: missing_wait kernel_after_upload
    *to = *from;
}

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
