// Devices, their properties and limits, a kernel's heap, and the last error.

#include <thread>

#include "probe.cuh"

namespace {

int attribute(cudaDeviceAttr which) {
    int value = -1;
    ok(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

size_t limit(cudaLimit which) {
    size_t value = 0;
    ok(cudaDeviceGetLimit(&value, which));
    return value;
}

__global__ void allocate(void** made, size_t size_bytes) {
    *made = malloc(size_bytes);
}

__global__ void release(void* memory) {
    free(memory);
}

__global__ void use_new_memory(size_t count) {
    static_cast<volatile int*>(malloc(count * sizeof(int)))[0] = 1;
}

void* kernel_malloc(size_t size_bytes) {
    void** made = on_device<void*>(1);
    allocate<<<1, 1>>>(made, size_bytes);
    return fetch(made);
}

}  // namespace

PROBE(device_choice) {
    int count = 0;
    int value = 0;
    cudaDeviceProp card = {};
    ok(cudaGetDeviceCount(&count));
    SEE(cudaGetDeviceCount(nullptr));
    SEE(cudaSetDevice(-1));
    SEE(cudaSetDevice(count));
    SEE(cudaGetDevice(nullptr));
    SEE(cudaGetDeviceProperties(&card, count));
    SEE(cudaGetDeviceProperties(nullptr, 0));
    SEE(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, count));
    SEE(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
    SEE(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
}

PROBE(device_as_its_own_peer) {
    int can = -1;
    SEE(cudaDeviceCanAccessPeer(&can, 0, 0));
    SEE(can);
    SEE(cudaDeviceCanAccessPeer(&can, 0, 99));
    SEE(cudaDeviceEnablePeerAccess(0, 0));
    SEE(cudaDeviceEnablePeerAccess(99, 0));
    SEE(cudaDeviceDisablePeerAccess(0));
}

PROBE(device_flags) {
    unsigned flags = 0;
    SEE(cudaGetDeviceFlags(&flags));
    SEE(flags);
    SEE(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    SEE(launch());
    SEE(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    ok(cudaGetDeviceFlags(&flags));
    SEE(flags);
    SEE(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SEE(cudaSetDeviceFlags(0x1000));
}

PROBE(device_shape_limits) {
    const cudaDeviceProp card = properties();
    SEE(card.warpSize);
    SEE(card.maxThreadsPerBlock);
    SEE(card.maxThreadsDim[1]);
    SEE(card.maxThreadsDim[2]);
    SEE(card.maxGridSize[0]);
    SEE(card.maxGridSize[1]);
    SEE(card.sharedMemPerBlock);
    SEE(card.totalConstMem);
    SEE(card.regsPerBlock);
    SEE(card.memPitch);
    SEE(card.textureAlignment);
}

PROBE(device_abilities) {
    SEE(attribute(cudaDevAttrUnifiedAddressing));
    SEE(attribute(cudaDevAttrCanMapHostMemory));
    SEE(attribute(cudaDevAttrConcurrentKernels));
    SEE(attribute(cudaDevAttrHostRegisterSupported));
    SEE(attribute(cudaDevAttrMemoryPoolsSupported));
    SEE(attribute(cudaDevAttrStreamPrioritiesSupported));
    SEE(attribute(cudaDevAttrComputePreemptionSupported));
    SEE(attribute(cudaDevAttrGpuOverlap));
}

PROBE(device_sizes) {
    const cudaDeviceProp card = properties();
    size_t before = 0;
    size_t after = 0;
    size_t total = 0;
    SEE(card.sharedMemPerBlockOptin > card.sharedMemPerBlock);
    SEE(card.sharedMemPerBlockOptin <= card.sharedMemPerMultiprocessor);
    SEE(card.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
    ok(cudaMemGetInfo(&before, &total));
    SEE(total == card.totalGlobalMem);
    on_device(64 << 20);
    ok(cudaMemGetInfo(&after, &total));
    SEE(before - after >= 64 << 20);
    SEE(cudaMemGetInfo(nullptr, nullptr));
}

PROBE(limit_of_the_stack) {
    SEE(limit(cudaLimitStackSize));
    SEE(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    SEE(limit(cudaLimitStackSize));
    SEE(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
    SEE(limit(cudaLimitStackSize));
    SEE(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
    SEE(limit(cudaLimitStackSize));
    ok(cudaDeviceReset());
    SEE(limit(cudaLimitStackSize));
}

PROBE(limit_of_the_heap) {
    SEE(limit(cudaLimitMallocHeapSize));
    SEE(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    SEE(limit(cudaLimitMallocHeapSize));
    SEE(launch());
    SEE(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    SEE(kernel_malloc(32 << 20) != nullptr);
    SEE(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 128 << 20));
    SEE(limit(cudaLimitMallocHeapSize));
    ok(cudaDeviceReset());
    SEE(limit(cudaLimitMallocHeapSize));
}

PROBE(limit_oddities) {
    size_t value = 0;
    SEE(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    SEE(cudaDeviceGetLimit(&value, cudaLimit(99)));
    SEE(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20));
    SEE(limit(cudaLimitPrintfFifoSize));
    SEE(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1000));
    SEE(kernel_malloc(100'000) != nullptr);
}

PROBE(heap_runs_out) {
    SEE(kernel_malloc(16 << 20) != nullptr);
    void* first = kernel_malloc(5 << 20);
    SEE(first != nullptr);
    SEE(reinterpret_cast<size_t>(first) % 16);
    SEE(kernel_malloc(5 << 20) != nullptr);
    release<<<1, 1>>>(first);
    SEE(kernel_malloc(5 << 20) != nullptr);
}

PROBE(heap_is_the_kernels_own) {
    void* memory = kernel_malloc(64);
    char byte = 0;
    SEE(cudaMemcpy(&byte, memory, 1, down));
    SEE(cudaMemset(memory, 0, 1));
    SEE(cudaFree(memory));
    release<<<1, 1>>>(nullptr);
    SEE(cudaDeviceSynchronize());
}

FAULT(heap_result_unchecked, kernel_heap_full) {
    use_new_memory<<<1, 1>>>(4 << 20);
    SEE(cudaDeviceSynchronize());
}

PROBE(last_error) {
    SEE(cudaGetLastError());
    SEE(cudaSetDevice(99));
    SEE(cudaDeviceSynchronize());
    SEE(cudaPeekAtLastError());
    std::thread([] { SEE(cudaGetLastError()); }).join();
    SEE(cudaMemset(nullptr, 0, 1));
    SEE(cudaGetLastError());
    SEE(cudaGetLastError());
}

// A student pastes these into a search, so the words matter.
PROBE(error_strings) {
    for (const int code : {0,   1,   2,   3,   4,   9,   12,  13,  21,  35,  46,  98,  100, 101,
                           209, 215, 400, 600, 700, 701, 702, 710, 716, 719, 800, 900, 901}) {
        see(cudaGetErrorName(cudaError_t(code)), cudaGetErrorString(cudaError_t(code)));
    }
    SEE(cudaGetErrorName(cudaError_t(1000)));
}
