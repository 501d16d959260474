// The everyday part of the driver API. Whatever is not declared here is not supported, so the
// compiler refuses it by name.
#pragma once

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB
#define __cuda_cuda_h__  // for the helper headers of NVIDIA's samples

#include <stdint.h>
#include <stdlib.h>

#include "cudasim/driver.h"
#include "cudasim/languages.h"

CUDASIM_BEGIN_C

CUresult cuInit(unsigned flags);
CUresult cuDriverGetVersion(int* version);
CUresult cuGetErrorName(CUresult error, const char** name);
CUresult cuGetErrorString(CUresult error, const char** description);

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
CUresult cuDevicePrimaryCtxRelease(CUdevice device);
CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* none, unsigned flags, CUdevice device);
CUresult cuCtxDestroy(CUcontext context);
CUresult cuCtxGetCurrent(CUcontext* context);
CUresult cuCtxSetCurrent(CUcontext context);
CUresult cuCtxPushCurrent(CUcontext context);
CUresult cuCtxPopCurrent(CUcontext* context);

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size_bytes, CUdeviceptr inside);

CUresult cuModuleLoad(CUmodule* module, const char* file);
CUresult cuModuleLoadData(CUmodule* module, const void* image);
CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned option_count,
                            CUjit_option* options, void** values);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetFunction(CUfunction* kernel, CUmodule module, const char* name);
CUresult cuModuleGetGlobal(CUdeviceptr* start, size_t* size_bytes, CUmodule module,
                           const char* name);

#define CUDASIM_FORWARD(needed, name, parameters, ...) CUresult name parameters;
#include "cudasim/driver_calls.h"
#undef CUDASIM_FORWARD

CUDASIM_END_C

// --- Older forms ---

#define cuCtxDetach cuCtxDestroy

#ifdef __cplusplus
extern "C++" {
inline CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
    return cuCtxCreate(context, nullptr, flags, device);
}

namespace cudasim {

CUresult result_is_ignored(CUresult result);  // as in api.h

inline CUmemLocation driver_location_of(CUdevice device) {
    return {device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE,
            device};
}

}  // namespace cudasim

inline CUresult cuMemPrefetchAsync(CUdeviceptr at, size_t size_bytes, CUdevice to,
                                   CUstream stream) {
    return cuMemPrefetchAsync(at, size_bytes, cudasim::driver_location_of(to), 0, stream);
}

inline CUresult cuMemAdvise(CUdeviceptr at, size_t size_bytes, CUmem_advise advice,
                            CUdevice device) {
    return cuMemAdvise(at, size_bytes, advice, cudasim::driver_location_of(device));
}
}
#else
#define CUDASIM_FIFTH(a, b, c, d, fifth, ...) fifth
#define CUDASIM_OLD_CONTEXT(context, flags, device) (cuCtxCreate)(context, NULL, flags, device)
#define cuCtxCreate(...) CUDASIM_FIFTH(__VA_ARGS__, cuCtxCreate, CUDASIM_OLD_CONTEXT, )(__VA_ARGS__)
#endif
