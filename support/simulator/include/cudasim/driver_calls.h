// The driver API's calls that the runtime API carries out. cuda.h makes declarations of these rows,
// and api/driver.cpp makes definitions.
//
// CUDASIM_FORWARD(what must exist first, name, parameters, the runtime's call)

// clang-format off
CUDASIM_FORWARD(driver, cuDeviceGetCount, (int* count), cudaGetDeviceCount(count))
CUDASIM_FORWARD(driver, cuDeviceGet, (CUdevice* device, int ordinal),
    ask_about(ordinal, [&](auto&) { give(device, ordinal); }))
CUDASIM_FORWARD(driver, cuDeviceGetName, (char* name, int size_bytes, CUdevice device),
    ask_about(device, [&](auto& found) { give_text(name, size_bytes, found.name); }))
CUDASIM_FORWARD(driver, cuDeviceTotalMem, (size_t* size_bytes, CUdevice device),
    ask_about(device, [&](auto& found) { give(size_bytes, found.totalGlobalMem); }))
CUDASIM_FORWARD(driver, cuDeviceComputeCapability, (int* major, int* minor, CUdevice device),
    ask_about(device, [&](auto& found) { give(major, found.major), give(minor, found.minor); }))
CUDASIM_FORWARD(driver, cuDeviceGetAttribute, (int* value, CUdevice_attribute which, CUdevice of),
    cudaDeviceGetAttribute(value, cudaDeviceAttr(which), of))
CUDASIM_FORWARD(driver, cuDeviceCanAccessPeer, (int* can_access, CUdevice device, CUdevice peer),
    cudaDeviceCanAccessPeer(can_access, device, peer))

CUDASIM_FORWARD(context, cuCtxGetDevice, (CUdevice* device), cudaGetDevice(device))
CUDASIM_FORWARD(context, cuCtxSynchronize, (void), cudaDeviceSynchronize())
CUDASIM_FORWARD(context, cuCtxGetLimit, (size_t* value, CUlimit limit),
    cudaDeviceGetLimit(value, cudaLimit(limit)))
CUDASIM_FORWARD(context, cuCtxSetLimit, (CUlimit limit, size_t value),
    cudaDeviceSetLimit(cudaLimit(limit), value))

// --- Streams and events, which are the runtime's own ---

CUDASIM_FORWARD(context, cuStreamCreate, (CUstream* stream, unsigned flags),
    cudaStreamCreateWithFlags(stream, flags))
CUDASIM_FORWARD(driver, cuStreamDestroy, (CUstream stream), cudaStreamDestroy(stream))
CUDASIM_FORWARD(driver, cuStreamSynchronize, (CUstream stream), cudaStreamSynchronize(stream))
CUDASIM_FORWARD(driver, cuStreamQuery, (CUstream stream), cudaStreamQuery(stream))
CUDASIM_FORWARD(driver, cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
    cudaStreamWaitEvent(stream, event, flags))
CUDASIM_FORWARD(driver, cuLaunchHostFunc, (CUstream stream, void (*function)(void*), void* data),
    cudaLaunchHostFunc(stream, function, data))
CUDASIM_FORWARD(context, cuEventCreate, (CUevent* event, unsigned flags),
    cudaEventCreateWithFlags(event, flags))
CUDASIM_FORWARD(driver, cuEventDestroy, (CUevent event), cudaEventDestroy(event))
CUDASIM_FORWARD(driver, cuEventRecord, (CUevent event, CUstream in), cudaEventRecord(event, in))
CUDASIM_FORWARD(driver, cuEventSynchronize, (CUevent event), cudaEventSynchronize(event))
CUDASIM_FORWARD(driver, cuEventQuery, (CUevent event), cudaEventQuery(event))
CUDASIM_FORWARD(driver, cuEventElapsedTime, (float* milliseconds, CUevent start, CUevent end),
    cudaEventElapsedTime(milliseconds, start, end))

// --- Allocation ---

CUDASIM_FORWARD(context, cuMemGetInfo, (size_t* free_bytes, size_t* total_bytes),
    cudaMemGetInfo(free_bytes, total_bytes))
CUDASIM_FORWARD(context, cuMemAlloc, (CUdeviceptr* at, size_t size_bytes),
    cudaMalloc(size_bytes != 0 ? (void**)at : nullptr, size_bytes))
CUDASIM_FORWARD(context, cuMemAllocManaged, (CUdeviceptr* at, size_t size_bytes, unsigned flags),
    cudaMallocManaged(size_bytes != 0 ? (void**)at : nullptr, size_bytes, flags))
CUDASIM_FORWARD(context, cuMemAllocPitch, (CUdeviceptr* at, size_t* pitch, size_t width_bytes,
    size_t height, unsigned /*element_bytes*/), cudaMallocPitch((void**)at, pitch, width_bytes, height))
CUDASIM_FORWARD(context, cuMemAllocAsync, (CUdeviceptr* at, size_t size_bytes, CUstream stream),
    cudaMallocAsync((void**)at, size_bytes, stream))
CUDASIM_FORWARD(context, cuMemAllocHost, (void** at, size_t size_bytes),
    cudaMallocHost(at, size_bytes))
CUDASIM_FORWARD(context, cuMemHostAlloc, (void** at, size_t size_bytes, unsigned flags),
    cudaHostAlloc(at, size_bytes, flags))
CUDASIM_FORWARD(context, cuMemHostRegister, (void* at, size_t size_bytes, unsigned flags),
    cudaHostRegister(at, size_bytes, flags))
CUDASIM_FORWARD(context, cuMemHostGetDevicePointer, (CUdeviceptr* at, void* host, unsigned flags),
    cudaHostGetDevicePointer((void**)at, host, flags))
CUDASIM_FORWARD(driver, cuMemFree, (CUdeviceptr at), cudaFree((void*)at))
CUDASIM_FORWARD(driver, cuMemFreeAsync, (CUdeviceptr at, CUstream in), cudaFreeAsync((void*)at, in))
CUDASIM_FORWARD(driver, cuMemFreeHost, (void* at), cudaFreeHost(at))
CUDASIM_FORWARD(driver, cuMemHostUnregister, (void* at), cudaHostUnregister(at))

// --- Managed memory ---

CUDASIM_FORWARD(context, cuMemPrefetchAsync, (CUdeviceptr at, size_t size_bytes, CUmemLocation to,
    unsigned flags, CUstream stream),
    cudaMemPrefetchAsync((void*)at, size_bytes, std::bit_cast<cudaMemLocation>(to), flags, stream))
CUDASIM_FORWARD(context, cuMemAdvise, (CUdeviceptr at, size_t size_bytes, CUmem_advise advice,
    CUmemLocation to),
    cudaMemAdvise((void*)at, size_bytes, cudaMemoryAdvise(advice), std::bit_cast<cudaMemLocation>(to)))
CUDASIM_FORWARD(context, cuStreamAttachMemAsync, (CUstream stream, CUdeviceptr at, size_t size_bytes,
    unsigned flags), cudaStreamAttachMemAsync(stream, (void*)at, size_bytes, flags))

// --- Copies and fills, each with its Async form ---

#define CUDASIM_COPY(name, To, From, kind)                                                       \
    CUDASIM_FORWARD(context, name, (To to, From from, size_t size_bytes),                        \
        cudaMemcpy((void*)to, (const void*)from, size_bytes, kind))                              \
    CUDASIM_FORWARD(context, name##Async, (To to, From from, size_t size_bytes, CUstream stream), \
        cudaMemcpyAsync((void*)to, (const void*)from, size_bytes, kind, stream))
CUDASIM_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr, cudaMemcpyDefault)
CUDASIM_COPY(cuMemcpyHtoD, CUdeviceptr, const void*, cudaMemcpyHostToDevice)
CUDASIM_COPY(cuMemcpyDtoH, void*, CUdeviceptr, cudaMemcpyDeviceToHost)
CUDASIM_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, cudaMemcpyDeviceToDevice)
#undef CUDASIM_COPY
CUDASIM_FORWARD(context, cuMemcpy2D, (const CUDA_MEMCPY2D* wanted), copy_rows(wanted))

#define CUDASIM_FILL(name, T)                                                                  \
    CUDASIM_FORWARD(context, name, (CUdeviceptr to, T value, size_t count),                    \
        fill_words((void*)to, {value, sizeof value}, count))                                   \
    CUDASIM_FORWARD(context, name##Async, (CUdeviceptr to, T value, size_t count, CUstream in), \
        fill_words((void*)to, {value, sizeof value}, count, in))
CUDASIM_FILL(cuMemsetD8, unsigned char)
CUDASIM_FILL(cuMemsetD16, unsigned short)
CUDASIM_FILL(cuMemsetD32, unsigned)
#undef CUDASIM_FILL

// --- Arrays and textures ---

CUDASIM_FORWARD(context, cuArrayCreate, (CUarray* array, const CUDA_ARRAY_DESCRIPTOR* wanted),
    create_array(array, wanted))
CUDASIM_FORWARD(driver, cuArrayDestroy, (CUarray array), cudaFreeArray((cudaArray_t)array))
CUDASIM_FORWARD(context, cuTexObjectCreate, (CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
    const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* /*none*/),
    create_texture(texture, resource, sampling))
CUDASIM_FORWARD(context, cuTexObjectDestroy, (CUtexObject texture), cudaDestroyTextureObject(texture))

// --- Kernels ---

CUDASIM_FORWARD(context, cuLaunchKernel, (CUfunction kernel, unsigned grid_x, unsigned grid_y,
    unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
    CUstream stream, void** arguments, void** extra),
    launch_from_module(kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes,
                       stream, arguments, extra))
CUDASIM_FORWARD(context, cuFuncGetAttribute, (int* value, CUfunction_attribute which, CUfunction of),
    give_kernel_attribute(value, which, of))
CUDASIM_FORWARD(context, cuFuncSetAttribute, (CUfunction kernel, CUfunction_attribute which, int value),
    cudaFuncSetAttribute(kernel, cudaFuncAttribute(which), value))
CUDASIM_FORWARD(context, cuOccupancyMaxActiveBlocksPerMultiprocessor, (int* block_count,
    CUfunction kernel, int block_size, size_t shared_bytes),
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(block_count, kernel, block_size, shared_bytes))
CUDASIM_FORWARD(context, cuOccupancyMaxPotentialBlockSize, (int* least_grid_size, int* block_size,
    CUfunction kernel, CUoccupancyB2DSize bytes_for, size_t shared_bytes, int block_size_limit),
    cudaOccupancyMaxPotentialBlockSizeVariableSMem(least_grid_size, block_size, kernel,
        [&](int size) { return bytes_for ? bytes_for(size) : shared_bytes; }, block_size_limit))
// clang-format on
