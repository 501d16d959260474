// Allocating, freeing, copying and asking about pointers.

#include <cstdint>

#include "probe.cuh"

__device__ int table[16];
__constant__ int constants[4] = {1, 2, 3, 4};

namespace {

alignas(4096) char ordinary[3 * 4096];

cudaPointerAttributes about(const void* pointer) {
    cudaPointerAttributes found = {};
    ok(cudaPointerGetAttributes(&found, pointer));
    return found;
}

bool is_aligned(const void* pointer, size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

}  // namespace

PROBE(allocate_device) {
    void* p = ordinary;
    SEE(cudaMalloc(&p, 0));
    SEE(p == nullptr);
    SEE(cudaMalloc(static_cast<void**>(nullptr), 16));
    p = ordinary;
    SEE(cudaMalloc(&p, properties().totalGlobalMem + 1));
    SEE(p == nullptr);
    SEE(cudaMalloc(&p, SIZE_MAX));
    SEE(cudaMalloc(&p, 1));
    SEE(is_aligned(p, 256));
    SEE(cudaGetLastError());
}

PROBE(allocate_pinned) {
    void* p = ordinary;
    SEE(cudaMallocHost(&p, 0));
    SEE(p == nullptr);
    SEE(cudaMallocHost(static_cast<void**>(nullptr), 16));
    SEE(cudaHostAlloc(&p, 16, 0x100));
    SEE(cudaHostAlloc(&p, 16, cudaHostAllocMapped | cudaHostAllocWriteCombined));
    SEE(is_aligned(p, 256));
    SEE(cudaMallocHost(&p, SIZE_MAX));
}

PROBE(allocate_pitched) {
    void* p = ordinary;
    size_t pitch = 7;
    SEE(cudaMallocPitch(&p, &pitch, 100, 3));
    SEE(pitch);
    SEE(cudaMallocPitch(&p, &pitch, 513, 3));
    SEE(pitch);
    SEE(cudaMallocPitch(&p, &pitch, 100, 0));
    SEE(p == nullptr);
    SEE(pitch);
    SEE(cudaMallocPitch(&p, nullptr, 100, 3));
    SEE(cudaMallocPitch(&p, &pitch, 1 << 20, 1 << 30));
}

PROBE(free_device) {
    char* device = on_device();
    SEE(cudaFree(nullptr));
    SEE(cudaFree(device + 8));
    SEE(cudaFree(ordinary));
    SEE(cudaFree(pinned()));
    SEE(cudaFree(device));
    SEE(cudaFree(device));
}

PROBE(free_pinned) {
    char* host = pinned();
    SEE(cudaFreeHost(nullptr));
    SEE(cudaFreeHost(host + 8));
    SEE(cudaFreeHost(ordinary));
    SEE(cudaFreeHost(on_device()));
    SEE(cudaHostUnregister(host));
    SEE(cudaFreeHost(host));
    SEE(cudaFreeHost(host));
}

PROBE(register_memory) {
    SEE(cudaHostRegister(nullptr, 16, 0));
    SEE(cudaHostRegister(ordinary, 0, 0));
    SEE(cudaHostRegister(ordinary, 16, 0x100));
    SEE(cudaHostUnregister(ordinary));
    SEE(cudaHostRegister(ordinary, 4096, 0));
    SEE(cudaHostRegister(ordinary, 4096, 0));
    SEE(cudaHostRegister(ordinary + 2048, 4096, 0));
    SEE(about(ordinary).type);
    SEE(cudaFreeHost(ordinary));
    SEE(cudaHostUnregister(ordinary + 8));
    SEE(cudaHostUnregister(ordinary));
    SEE(cudaHostUnregister(ordinary));
}

PROBE(register_other_memory) {
    SEE(cudaHostRegister(pinned(), 16, 0));
    SEE(cudaHostRegister(on_device(), 16, 0));
    SEE(cudaHostUnregister(nullptr));
    SEE(cudaHostUnregister(on_device()));
    SEE(cudaHostRegister(ordinary + 1, 100, 0));
    SEE(cudaHostRegister(ordinary + 200, 100, 0));
}

PROBE(pools) {
    cudaStream_t stream = new_stream();
    void* p = ordinary;
    cudaMemPool_t pool = nullptr;
    std::uint64_t threshold = 1;
    SEE(cudaMallocAsync(&p, 0, stream));
    SEE(p == nullptr);
    SEE(cudaFreeAsync(nullptr, stream));
    SEE(cudaFreeAsync(on_device(), stream));
    SEE(cudaFreeAsync(pinned(), stream));
    SEE(cudaMallocAsync(&p, 64, stream));
    SEE(about(p).type);
    SEE(cudaStreamSynchronize(stream));
    SEE(cudaFree(p));
    SEE(cudaDeviceGetDefaultMemPool(&pool, 99));
    SEE(cudaDeviceGetDefaultMemPool(&pool, 0));
    SEE(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    SEE(threshold);
}

PROBE(copy_sizes) {
    char* device = on_device();
    SEE(cudaMemcpy(device, ordinary, 1024, up));
    SEE(cudaMemcpy(device, ordinary, 1025, up));
    SEE(cudaMemcpy(ordinary, device + 1000, 25, down));
    SEE(cudaMemcpy(device, on_device(8), 16, across));
    SEE(cudaMemcpy(device, pinned(8), 16, up));
    SEE(cudaMemcpy(nullptr, nullptr, 0, up));
    SEE(cudaMemcpy(nullptr, ordinary, 1, up));
    SEE(cudaMemcpy(device, nullptr, 1, up));
    SEE(cudaMemcpyAsync(device, ordinary, 1025, up));
}

PROBE(copy_directions) {
    char* device = on_device();
    char* host = pinned();
    SEE(cudaMemcpy(device, host, 16, cudaMemcpyDefault));
    SEE(cudaMemcpy(device, host, 16, down));
    SEE(cudaMemcpy(host, device, 16, up));
    SEE(cudaMemcpy(device, host, 16, across));
    SEE(cudaMemcpy(device, device + 16, 16, up));
    SEE(cudaMemcpy(device, device + 16, 16, down));
    SEE(cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
    SEE(cudaMemcpy(host, host + 16, 16, up));
    SEE(cudaMemcpy(device, host, 16, cudaMemcpyKind(7)));
    SEE(cudaMemcpy(device, host, 0, cudaMemcpyKind(7)));
}

PROBE(copy_rows) {
    char* device = on_device();
    SEE(cudaMemcpy2D(device, 64, ordinary, 32, 32, 16, up));
    SEE(cudaMemcpy2D(device, 64, ordinary, 32, 32, 17, up));
    SEE(cudaMemcpy2D(device, 16, ordinary, 32, 32, 2, up));
    SEE(cudaMemcpy2D(device, 64, ordinary, 16, 32, 2, up));
    SEE(cudaMemcpy2D(device, 16, ordinary, 16, 32, 1, up));
    SEE(cudaMemcpy2D(device, 16, ordinary, 16, 32, 0, up));
    SEE(cudaMemcpyPeer(device, 0, device + 16, 0, 16));
    SEE(cudaMemcpyPeer(device, 99, device + 16, 0, 16));
}

PROBE(fills) {
    int* device = on_device<int>(256);
    SEE(cudaMemset(device, 0x1234, 4));
    SEE(fetch(device));
    SEE(cudaMemset(device, 0, 1025));
    SEE(cudaMemset(nullptr, 0, 0));
    SEE(cudaMemset(nullptr, 0, 4));
    SEE(cudaMemset(pinned(), 0, 4));
    SEE(cudaMemset2D(device, 16, 0, 32, 2));
    SEE(cudaMemset2D(device, 16, 0, 32, 1));
    SEE(cudaMemset2D(device, 64, 0, 32, 17));
}

PROBE(symbol_copies) {
    int values[32] = {};
    SEE(cudaMemcpyToSymbol(table, values, 64));
    SEE(cudaMemcpyToSymbol(table, values, 68));
    SEE(cudaMemcpyToSymbol(table, values, 4, 64));
    SEE(cudaMemcpyToSymbol(table, values, 0, 128));
    SEE(cudaMemcpyToSymbol(table, values, 4, 0, down));
    SEE(cudaMemcpyFromSymbol(values, table, 4, 0, up));
    SEE(cudaMemcpyToSymbol(table, on_device(), 4, 0, across));
    SEE(cudaMemcpyToSymbol(ordinary, values, 4));
    SEE(cudaMemcpyFromSymbol(values, constants, 4, 8));
    SEE(values[0]);
}

PROBE(symbol_addresses) {
    void* p = nullptr;
    size_t size = 0;
    SEE(cudaGetSymbolSize(&size, table));
    SEE(size);
    SEE(cudaGetSymbolSize(&size, ordinary));
    SEE(cudaGetSymbolAddress(&p, "table"));
    SEE(cudaGetSymbolAddress(&p, table));
    SEE(about(p).type);
    SEE(cudaMemset(p, 0, 64));
    SEE(cudaFree(p));
}

PROBE(pointers_to_cuda_memory) {
    char* device = on_device();
    char* host = pinned();
    SEE(about(device + 5).type);
    SEE(about(device + 5).device);
    SEE(about(device + 5).devicePointer == device + 5);
    SEE(about(device).hostPointer == nullptr);
    SEE(about(host + 5).type);
    SEE(about(host + 5).devicePointer == host + 5);
    SEE(about(host + 5).hostPointer == host + 5);
    ok(cudaFree(device));
    SEE(about(device).type);
}

PROBE(pointers_to_other_memory) {
    void* p = nullptr;
    SEE(about(ordinary).type);
    SEE(about(ordinary).device);
    SEE(about(ordinary).hostPointer == ordinary);
    SEE(about(nullptr).type);
    SEE(cudaPointerGetAttributes(nullptr, ordinary));
    SEE(cudaHostGetDevicePointer(&p, on_device(), 0));
    SEE(cudaHostGetDevicePointer(&p, pinned(), 1));
    SEE(cudaHostGetDevicePointer(&p, pinned() + 8, 0));
}

PROBE(arrays) {
    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
    const cudaChannelFormatDesc three = {32, 32, 32, 0, cudaChannelFormatKindFloat};
    cudaArray_t array = nullptr;
    SEE(cudaMallocArray(&array, &three, 8, 8));
    SEE(cudaMallocArray(&array, &floats, 0, 8));
    SEE(cudaMallocArray(&array, &floats, properties().maxTexture2D[0] + 1, 2));
    SEE(cudaMallocArray(&array, &floats, 8, 8));
    SEE(cudaMemcpy2DToArray(array, 0, 0, ordinary, 32, 32, 8, up));
    SEE(cudaMemcpy2DToArray(array, 0, 0, ordinary, 64, 64, 2, up));
    SEE(cudaMemcpy2DToArray(array, 0, 4, ordinary, 32, 32, 8, up));
    SEE(cudaFreeArray(array));
    SEE(cudaFreeArray(nullptr));
}
