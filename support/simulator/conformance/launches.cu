// The shapes that a launch may have, shared memory's limits, and kernels that fail.

#include <cassert>

#include "probe.cuh"

namespace {

__global__ void idle() {}
__global__ void other_idle() {}
__global__ void __launch_bounds__(128) bounded() {}

template <int>
__global__ void numbered() {}

__global__ void count(int* total) {
    atomicAdd(total, 1);
}

__global__ void insist(int limit) {
    assert(int(threadIdx.x) < limit);
}

__global__ void trap() {
    __trap();
}

__global__ void store(int* to) {
    *to = 1;
}

__global__ void use_32_kib(int* result) {
    __shared__ int declared[8192];
    declared[threadIdx.x] = 1;
    __syncthreads();
    *result = declared[blockIdx.x];
}

cudaError_t launch_of(void (*kernel)(), dim3 block, size_t shared_bytes = 0) {
    cudaGetLastError();
    kernel<<<1, block, shared_bytes>>>();
    return cudaGetLastError();
}

cudaError_t allow(void (*kernel)(), int shared_bytes) {
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
}

int resident_blocks(void (*kernel)(), int block_size, size_t shared_bytes = 0) {
    int blocks = -1;
    ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block_size, shared_bytes));
    return blocks;
}

}  // namespace

cudaError_t launch(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    cudaGetLastError();
    idle<<<grid, block, shared_bytes, stream>>>();
    return cudaGetLastError();
}

PROBE(launch_block_shapes) {
    SEE(launch(1, 1024));
    SEE(launch(1, 1025));
    SEE(launch(1, 0));
    SEE(launch(1, dim3(32, 32)));
    SEE(launch(1, dim3(33, 32)));
    SEE(launch(1, dim3(1, 1024)));
    SEE(launch(1, dim3(1, 1, 64)));
    SEE(launch(1, dim3(1, 1, 65)));
    SEE(launch(1, dim3(8, 0)));
    SEE(launch(1, dim3(65536, 65536)));
}

PROBE(launch_grid_shapes) {
    SEE(launch(0, 32));
    SEE(launch(65536, 1));
    SEE(launch(dim3(1, 65535), 1));
    SEE(launch(dim3(1, 65536), 1));
    SEE(launch(dim3(1, 1, 65536), 1));
    SEE(launch(dim3(4, 4, 0), 1));
    SEE(launch(0x80000000, 1));
    SEE(launch(0, 0));
}

PROBE(launch_by_function) {
    SEE(cudaLaunchKernel(idle, 1, 32, nullptr));
    SEE(cudaLaunchKernel(idle, 1, 2048, nullptr));
    SEE(cudaGetLastError());
    SEE(cudaLaunchKernel(idle, 0, 32, nullptr));
    SEE(cudaLaunchKernel(idle, 1, 32, nullptr, 1 << 20));
    SEE(cudaDeviceSynchronize());
}

PROBE(launch_bounds) {
    SEE(launch_of(bounded, 128));
    SEE(launch_of(bounded, 129));
    SEE(launch_of(bounded, dim3(16, 16)));
    SEE(launch_of(bounded, 2048));
}

PROBE(launch_error_does_not_stick) {
    int* total = on_device<int>();
    count<<<1, 2048>>>(total);
    SEE(cudaDeviceSynchronize());
    SEE(cudaPeekAtLastError() != cudaSuccess);
    count<<<1, 32>>>(total);
    SEE(cudaGetLastError() != cudaSuccess);
    SEE(cudaGetLastError());
    SEE(fetch(total));
}

PROBE(shared_limit) {
    const int most = properties().sharedMemPerBlockOptin;
    SEE(launch(1, 1, 48 << 10));
    SEE(launch(1, 1, (48 << 10) + 1));
    SEE(allow(idle, most + 1));
    SEE(allow(idle, -1));
    SEE(allow(idle, most));
    SEE(launch(1, 1, most));
    SEE(launch(1, 1, most + 1));
}

PROBE(shared_limit_is_one_kernels) {
    SEE(allow(idle, 60 << 10));
    SEE(launch_of(idle, 1, 60 << 10));
    SEE(launch_of(idle, 1, 61 << 10));
    SEE(launch_of(other_idle, 1, 60 << 10));
    SEE(allow(numbered<1>, 60 << 10));
    SEE(launch_of(numbered<1>, 1, 60 << 10));
    SEE(launch_of(numbered<2>, 1, 60 << 10));
}

PROBE(shared_limit_lowered) {
    SEE(allow(idle, 1024));
    SEE(launch_of(idle, 1, 1024));
    SEE(launch_of(idle, 1, 2048));
    SEE(launch_of(other_idle, 1, 2048));
    SEE(allow(other_idle, 60 << 10));
    ok(cudaDeviceReset());
    SEE(launch_of(idle, 1, 2048));
    SEE(launch_of(other_idle, 1, 60 << 10));
}

FAULT(shared_static_and_dynamic, too_much_shared_memory) {
    use_32_kib<<<1, 1, 32 << 10>>>(on_device<int>());
    SEE(cudaGetLastError());
}

PROBE(kernel_preferences) {
    const cudaFuncAttribute carveout = cudaFuncAttributePreferredSharedMemoryCarveout;
    SEE(cudaFuncSetAttribute(idle, carveout, 100));
    SEE(cudaFuncSetAttribute(idle, carveout, 101));
    SEE(cudaFuncSetAttribute(idle, carveout, -1));
    SEE(cudaFuncSetAttribute(idle, carveout, -2));
    SEE(cudaFuncSetAttribute(static_cast<const void*>(nullptr), carveout, 0));
    SEE(cudaFuncSetCacheConfig(idle, cudaFuncCachePreferShared));
}

PROBE(occupancy) {
    const cudaDeviceProp card = properties();
    int blocks = 0;
    int size = 0;
    SEE(resident_blocks(idle, 256) * 256 == card.maxThreadsPerMultiProcessor);
    SEE(resident_blocks(idle, 1) == card.maxBlocksPerMultiProcessor);
    SEE(resident_blocks(idle, 97) == resident_blocks(idle, 128));
    SEE(resident_blocks(idle, 2048));
    SEE(resident_blocks(idle, 32, 60 << 10));
    SEE(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, 0, 0));
    SEE(cudaOccupancyMaxPotentialBlockSize(&blocks, &size, idle, 0, 256));
    SEE(size);
    SEE(blocks == card.multiProcessorCount * resident_blocks(idle, size));
}

PROBE(assertion_sticks) {
    char* bytes = on_device();
    cudaStream_t stream = new_stream();
    cudaEvent_t event = new_event();
    char byte = 0;
    void* more = nullptr;
    insist<<<1, 2>>>(1);
    SEE(cudaDeviceSynchronize());
    SEE(cudaGetLastError());
    SEE(cudaGetLastError());
    SEE(cudaPeekAtLastError());
    SEE(cudaDeviceSynchronize());
    SEE(cudaMalloc(&more, 1));
    SEE(cudaMemcpy(&byte, bytes, 1, down));
    SEE(launch());
    SEE(cudaStreamQuery(stream));
    SEE(cudaEventRecord(event));
    SEE(cudaFree(bytes));
}

PROBE(assertion_spares_questions) {
    int number = 0;
    size_t size = 0;
    cudaDeviceProp card = {};
    insist<<<1, 2>>>(1);
    SEE(cudaDeviceSynchronize());
    SEE(cudaGetDeviceCount(&number));
    SEE(cudaGetDevice(&number));
    SEE(cudaSetDevice(0));
    SEE(cudaGetDeviceProperties(&card, 0));
    SEE(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    SEE(cudaMemGetInfo(&size, &size));
    SEE(cudaDeviceGetLimit(&size, cudaLimitStackSize));
}

PROBE(assertion_then_reset) {
    void* more = nullptr;
    insist<<<1, 2>>>(1);
    SEE(cudaDeviceSynchronize());
    SEE(cudaDeviceReset());
    SEE(cudaGetLastError());
    SEE(cudaMalloc(&more, 1));
    SEE(launch());
}

PROBE(trap_sticks) {
    char* bytes = on_device();
    char* host = pinned();
    cudaStream_t stream = nullptr;
    char byte = 0;
    trap<<<1, 1>>>();
    SEE(cudaMemcpy(&byte, bytes, 1, down));
    SEE(cudaStreamCreate(&stream));
    SEE(cudaMemset(bytes, 0, 1));
    SEE(cudaFreeHost(host));
    SEE(cudaFree(nullptr));
}

FAULT(kernel_stores_through_null, null_pointer) {
    store<<<1, 1>>>(nullptr);
    SEE(cudaDeviceSynchronize());
}

FAULT(kernel_stores_misaligned, misaligned_address) {
    store<<<1, 1>>>(reinterpret_cast<int*>(on_device() + 2));
    SEE(cudaDeviceSynchronize());
}

FAULT(kernel_stores_after_free, use_after_free) {
    ok(launch());
    int* values = on_device<int>(4 << 20);
    ok(cudaFree(values));
    store<<<1, 1>>>(values + (2 << 20));
    SEE(cudaDeviceSynchronize());
}

FAULT(host_reads_device_memory, host_uses_device_memory) {
    SEE(*on_device<int>());
}
