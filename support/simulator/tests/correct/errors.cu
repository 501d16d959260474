// Errors that a program provokes and handles come back as CUDA's do, and are no diagnosis.
// run with: SIM_DEVICES=2 SIM_DEVICE_MEMORY=8M

#include <cassert>

#include "../cases.cuh"

__global__ void insist(int limit) {
    __syncthreads();
    assert(int(threadIdx.x) < limit);
}

__global__ void copy_one(const int* from, int* to) {
    *to = *from;
}

__global__ void allocate(void** made, size_t size_bytes) {
    *made = malloc(size_bytes);
}

CASE(refused_calls) {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    OK(cudaMemGetInfo(&free_bytes, &total_bytes));
    char* bytes = nullptr;
    REQUIRE(cudaMalloc(&bytes, total_bytes + 1) == cudaErrorMemoryAllocation);
    REQUIRE(cudaMallocManaged(&bytes, ~size_t{0}) == cudaErrorMemoryAllocation);
    REQUIRE(cudaMallocHost(&bytes, size_t{1} << 50) == cudaErrorMemoryAllocation);

    char on_host[16] = {};
    OK(cudaMalloc(&bytes, 8));
    REQUIRE(cudaMemcpy(bytes, on_host, 16, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
    REQUIRE(cudaFree(on_host) == cudaErrorInvalidValue);
    REQUIRE(cudaSetDevice(99) == cudaErrorInvalidDevice);
    OK(cudaFree(bytes));
    REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
    OK(cudaGetLastError());
}

CASE(occupancy) {
    cudaDeviceProp properties = {};
    int block_count = 0;
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&block_count, insist, 256, 0));
    REQUIRE(block_count * 256 == properties.maxThreadsPerMultiProcessor);

    insist<<<1, 1, properties.sharedMemPerBlockOptin>>>(1);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(insist, cudaFuncAttributeMaxDynamicSharedMemorySize,
                            properties.sharedMemPerBlockOptin));
    insist<<<1, 1, properties.sharedMemPerBlockOptin>>>(1);
    wait_for_gpu();
}

CASE(preferences) {
    cudaDeviceProp wanted = {};
    wanted.major = 3;
    int device = -1;
    OK(cudaChooseDevice(&device, &wanted));
    REQUIRE(device == 0);
    REQUIRE(cudaChooseDevice(&device, nullptr) == cudaErrorInvalidValue);

    cudaFuncCache cache = cudaFuncCachePreferNone;
    OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    OK(cudaDeviceGetCacheConfig(&cache));
    REQUIRE(cache == cudaFuncCachePreferL1);
    REQUIRE(cudaGetLastError() == cudaErrorInvalidValue);
}

CASE(failed_assertion) {
    insist<<<2, 64>>>(40);
    REQUIRE(cudaDeviceSynchronize() == cudaErrorAssert);
    void* memory = nullptr;
    REQUIRE(cudaMalloc(&memory, 1) == cudaErrorAssert);
    OK(cudaDeviceReset());
    cudaGetLastError();
    insist<<<2, 64>>>(64);
    wait_for_gpu();
}

CASE(reset_empties_the_kernels_heap) {
    for (int round = 0; round < 2; ++round) {
        void** made = managed<void*>();
        allocate<<<1, 1>>>(made, 5 << 20);  // of the heap's 8 MiB
        wait_for_gpu();
        REQUIRE(*made != nullptr);
        OK(cudaDeviceReset());
    }
}

CASE(peers) {
    int device_count = 0;
    OK(cudaGetDeviceCount(&device_count));
    if (device_count == 1) return;
    int* values[2];
    for (int device : {1, 0}) {
        OK(cudaSetDevice(device));
        OK(cudaMalloc(&values[device], sizeof(int)));
        OK(cudaMemset(values[device], device, sizeof(int)));
        OK(cudaDeviceSynchronize());
    }
    OK(cudaDeviceEnablePeerAccess(1, 0));
    copy_one<<<1, 1>>>(values[1], values[0]);
    OK(cudaMemcpyPeer(values[1], 1, values[0], 0, sizeof(int)));
    int result = 0;
    OK(cudaMemcpy(&result, values[1], sizeof result, cudaMemcpyDefault));
    REQUIRE(result == 0x01010101);

    cudaMemPool_t pool = nullptr;
    const cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1},
                                      cudaMemAccessFlagsProtReadWrite};
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMemPoolSetAccess(pool, &access, 1));
    OK(cudaMallocAsync(&values[0], sizeof(int), nullptr));
    OK(cudaDeviceSynchronize());
    OK(cudaSetDevice(1));
    copy_one<<<1, 1>>>(values[1], values[0]);
    OK(cudaMemcpy(&result, values[0], sizeof result, cudaMemcpyDefault));
    REQUIRE(result == 0x01010101);
    OK(cudaSetDevice(0));
}
