// An event orders two non-blocking streams and times the work between them.

#include <cstdio>
#include <initializer_list>

#include "../require.cuh"

__global__ void fill(int* v, int n, int value) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = value;
}

__global__ void add(int* v, int n, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] += amount;
}

int main() {
    const int n = 1024;
    int *v, *host;
    cudaStream_t producer, consumer;
    cudaEvent_t begin, ready, end;
    OK(cudaMalloc(&v, n * sizeof(int)));
    OK(cudaMallocHost(&host, n * sizeof(int)));
    OK(cudaStreamCreateWithFlags(&producer, cudaStreamNonBlocking));
    OK(cudaStreamCreateWithFlags(&consumer, cudaStreamNonBlocking));
    OK(cudaEventCreate(&begin));
    OK(cudaEventCreate(&end));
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
    return 0;
}
