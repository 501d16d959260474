// Programs whose traces traffic_test.cpp reads.

#include <nvtx3/nvToolsExt.h>

#include "cases.cuh"

constexpr int mib = 1 << 20;

// One byte of each page is enough to move it.
__global__ void touch_pages(char* bytes, int size_bytes) {
    for (int i = threadIdx.x * 4096; i < size_bytes; i += blockDim.x * 4096)
        ++bytes[i];  // kernel's line
}

__global__ void read_one(const char* bytes, char* result) {
    *result = *bytes;
}

char* filled_on_host(int size_bytes) {
    char* data = nullptr;
    OK(cudaMallocManaged(&data, size_bytes));
    memset(data, 1, size_bytes);
    return data;
}

CASE(round_trip) {
    char* data = filled_on_host(2 * mib);
    nvtxRangePushA("work");
    touch_pages<<<1, 32>>>(data, 2 * mib);
    wait_for_gpu();
    nvtxRangePop();
    for (int i = 0; i < 2 * mib; i += 4096) REQUIRE(data[i] == 2);  // host's line
    OK(cudaFree(data));
}

CASE(two_passes) {
    char* data = filled_on_host(16 * mib);
    for (int pass = 0; pass < 2; ++pass) touch_pages<<<1, 8>>>(data, 16 * mib);
    wait_for_gpu();
}

__global__ void read_twice(const char* bytes, int page_count, int* sums) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = thread; i < 2 * page_count; i += gridDim.x * blockDim.x)
        sums[thread] = static_cast<unsigned char>(bytes[i % page_count * 4096]);
}

CASE(two_passes_by_a_loop) {
    read_twice<<<2, 32>>>(filled_on_host(16 * mib), 4096, unset<int>(64));
    wait_for_gpu();
}

CASE(two_passes_by_waves) {
    read_twice<<<8192, 1>>>(filled_on_host(16 * mib), 4096, unset<int>(8192));
    wait_for_gpu();
}

CASE(ping_pong) {
    char* counter = filled_on_host(1);
    for (int round = 0; round < 100; ++round) {
        touch_pages<<<1, 1>>>(counter, 1);
        wait_for_gpu();
        REQUIRE((*counter)-- == 2);
    }
}

CASE(two_prefetches) {
    char* data = filled_on_host(16 * mib);
    for (const int destination : {0, cudaCpuDeviceId}) {
        OK(cudaMemPrefetchAsync(data, 16 * mib, destination));
        OK(cudaMemAdvise(data, 1, cudaMemAdviseUnsetAccessedBy, 0));
    }
    wait_for_gpu();
}

CASE(coherence) {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    printf("%d %d %d %d", device.pageableMemoryAccess,
           device.pageableMemoryAccessUsesHostPageTables, device.directManagedMemAccessFromHost,
           device.hostNativeAtomicSupported);
}

CASE(neighbours) {
    char* counter = filled_on_host(4);
    char* data = filled_on_host(8192);
    touch_pages<<<1, 1>>>(data, 8192);
    wait_for_gpu();
    ++*counter;
}

CASE(ordinary_memory) {
    char* data = static_cast<char*>(aligned_alloc(4096, mib));
    memset(data, 1, mib);
    touch_pages<<<1, 32>>>(data, mib);
    wait_for_gpu();
    for (int i = 0; i < mib; i += 4096) REQUIRE(data[i] == 2);
    free(data);
}

// The second block may well have the addresses of the first.
CASE(ordinary_memory_first_touched_by_a_kernel) {
    for (int round = 0; round < 3; ++round) {
        char* block = static_cast<char*>(malloc(2 * mib + 8192));
        char* data = block + 4096 - reinterpret_cast<size_t>(block) % 4096;
        memset(data, 1, mib);
        touch_pages<<<1, 32>>>(data + mib, mib);
        touch_pages<<<1, 32>>>(data, mib);
        wait_for_gpu();
        free(block);
    }
}

CASE(table_for_every_device) {
    char* table = filled_on_host(2 * mib);
    OK(cudaMemAdvise(table, 2 * mib, cudaMemAdviseSetReadMostly, 0));  // CUDA 12's forms
    for (int device = 0; device < 4; ++device) {
        OK(cudaSetDevice(device));
        OK(cudaMemPrefetchAsync(table, 2 * mib, device));
        read_one<<<1, 1>>>(table, unset<char>(1));
    }
    REQUIRE(table[0] == 1);
}

CASE(overlapped_copies) {
    char* pinned = nullptr;
    OK(cudaMallocHost(&pinned, 2 * mib));
    char* on_device = unset<char>(2 * mib);
    const cudaStream_t streams[] = {new_stream(), new_stream()};
    OK(cudaMemcpyAsync(on_device, pinned, mib, cudaMemcpyHostToDevice, streams[0]));
    OK(cudaMemcpyAsync(pinned + mib, on_device + mib, mib, cudaMemcpyDeviceToHost, streams[1]));
    wait_for_gpu();
    read_one<<<1, 1>>>(pinned, on_device);
}

// In each block, the first few threads share the work.
__global__ void fill_unevenly(double* by_one, char* by_few, int* by_all, unsigned few) {
    __shared__ char values[100];
    for (unsigned i = threadIdx.x; threadIdx.x < few && i < 100; i += few) values[i] = 1;
    __syncthreads();
    const unsigned first = blockIdx.x * 100;
    for (unsigned i = 0; i < 100; ++i) {
        if (threadIdx.x == 9) by_one[first + i] = values[i];
        if (threadIdx.x == i % few) by_few[first + i] = values[i];
    }
    atomicAdd(&by_all[threadIdx.x], 1);
}

CASE(uneven_work) {
    double* by_one = managed<double>(2000);
    char* by_few = managed<char>(2000);
    int* by_all = managed<int>(64);
    for (const unsigned few : {5, 3}) fill_unevenly<<<20, 64>>>(by_one, by_few, by_all, few);
    wait_for_gpu();
}

CASE(count_devices) {
    int count = -1;
    const cudaError_t error = cudaGetDeviceCount(&count);
    printf("%d %s", count, cudaGetErrorName(error));
}
