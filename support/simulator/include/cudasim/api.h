// The runtime API's functions. Each behaves as NVIDIA documents it, within the limits that
// docs/simulator.md lists.
#pragma once

#include "types.h"

CUDASIM_BEGIN_C

// --- Errors and versions ---

cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** function, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult* status CUDASIM_OR(nullptr));
cudaError_t cudaRuntimeGetVersion(int* version);

// --- Devices ---

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
cudaError_t cudaGetDeviceFlags(unsigned* flags);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);

// --- Streams and events ---

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned flags CUDASIM_OR(0));
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags);

cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

// --- Allocation ---

cudaError_t cudaMalloc(void** pointer, size_t size_bytes);
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width_bytes, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent);
cudaError_t cudaMallocManaged(void** pointer, size_t size_bytes,
                              unsigned flags CUDASIM_OR(cudaMemAttachGlobal));
cudaError_t cudaFree(void* pointer);

cudaError_t cudaMallocHost(void** pointer, size_t size_bytes);
cudaError_t cudaHostAlloc(void** pointer, size_t size_bytes, unsigned flags);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaHostRegister(void* pointer, size_t size_bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags);

cudaError_t cudaMallocAsync(void** pointer, size_t size_bytes, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* changes,
                                 size_t count);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
cudaError_t cudaGetSymbolSize(size_t* size_bytes, const void* symbol);

// --- Copies and fills ---

cudaError_t cudaMemcpy(void* to, const void* from, size_t size_bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size_bytes, cudaMemcpyKind kind,
                            cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width_bytes, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width_bytes, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters,
                              cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size_bytes);
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size_bytes, cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size_bytes,
                               size_t offset_bytes CUDASIM_OR(0),
                               cudaMemcpyKind kind CUDASIM_OR(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size_bytes,
                                    size_t offset_bytes, cudaMemcpyKind kind,
                                    cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size_bytes,
                                 size_t offset_bytes CUDASIM_OR(0),
                                 cudaMemcpyKind kind CUDASIM_OR(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size_bytes,
                                      size_t offset_bytes, cudaMemcpyKind kind,
                                      cudaStream_t stream CUDASIM_OR(nullptr));

cudaError_t cudaMemset(void* to, int value, size_t size_bytes);
cudaError_t cudaMemsetAsync(void* to, int value, size_t size_bytes,
                            cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width_bytes, size_t height);
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width_bytes, size_t height,
                              cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent);
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream CUDASIM_OR(nullptr));

// --- Managed memory, in CUDA 13's forms. CUDA 12's are in overloads.h. ---

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t size_bytes, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream CUDASIM_OR(nullptr));
cudaError_t cudaMemAdvise(const void* pointer, size_t size_bytes, cudaMemoryAdvise advice,
                          cudaMemLocation location);
cudaError_t cudaMemRangeGetAttribute(void* answer, size_t answer_bytes,
                                     cudaMemRangeAttribute attribute, const void* pointer,
                                     size_t size_bytes);
cudaError_t cudaMemRangeGetAttributes(void** answers, size_t* answer_bytes,
                                      cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t size_bytes);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer,
                                     size_t size_bytes CUDASIM_OR(0),
                                     unsigned flags CUDASIM_OR(cudaMemAttachSingle));

CUDASIM_END_C

#ifdef __cplusplus
cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags);
cudaError_t cudaMallocHost(void** pointer, size_t size_bytes, unsigned flags);

namespace cudasim {

// With this, simcc passes on what only the source can tell.
cudaError_t result_is_ignored(cudaError_t result);

// Ends the program with the diagnosis `not_supported`. A kernel may call it too.
[[noreturn]] void lacks(const char* what, const char* advice) noexcept;

// From now on, the null stream means the calling thread's own stream.
struct use_per_thread_streams {
    use_per_thread_streams();
};

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static const use_per_thread_streams per_thread_streams;
#endif

}  // namespace cudasim
#endif
