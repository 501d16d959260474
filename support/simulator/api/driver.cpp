// The driver API, as a layer on the runtime API. Most of it is the table in cudasim/driver_calls.h.

#include "simulator/api/driver.hpp"

#include <cstdio>

#include "simulator/api/copy.hpp"

using namespace sim;

namespace {

template <typename Read>
cudaError_t ask_about(CUdevice device, Read read) {
    cudaDeviceProp properties = {};
    const cudaError_t error = cudaGetDeviceProperties(&properties, device);
    return error != cudaSuccess ? error : api_call("cuDevice", [&] { read(properties); });
}

void give_text(char* result, int size_bytes, const char* value) {
    require(result != nullptr && size_bytes > 0);
    std::snprintf(result, size_bytes, "%s", value);
}

cudaError_t give_kernel_attribute(int* value, CUfunction_attribute which, CUfunction kernel) {
    cudaFuncAttributes found = {};
    if (const cudaError_t error = cudaFuncGetAttributes(&found, kernel)) return error;
    const std::array all = {found.maxThreadsPerBlock,
                            int(found.sharedSizeBytes),
                            int(found.constSizeBytes),
                            int(found.localSizeBytes),
                            found.numRegs,
                            found.ptxVersion,
                            found.binaryVersion,
                            found.cacheModeCA,
                            found.maxDynamicSharedSizeBytes,
                            found.preferredShmemCarveout};
    if (value == nullptr || which >= all.size()) return fail_with(cudaErrorInvalidValue);
    *value = all.at(which);
    return cudaSuccess;
}

cudaError_t copy_rows(const CUDA_MEMCPY2D* wanted) {
    if (wanted == nullptr) return fail_with(cudaErrorInvalidValue);
    const auto& [from_x, from_y, from_type, from_host, from_device, from_array, from_pitch, to_x,
                 to_y, to_type, to_host, to_device, to_array, to_pitch, width_bytes, height] =
        *wanted;
    const auto* const from = reinterpret_cast<const void*>(
        (from_type == CU_MEMORYTYPE_HOST ? address_of(from_host) : from_device) +
        from_y * from_pitch + from_x);
    auto* const to = reinterpret_cast<void*>(
        (to_type == CU_MEMORYTYPE_HOST ? address_of(to_host) : to_device) + to_y * to_pitch + to_x);
    auto* const source = reinterpret_cast<cudaArray_t>(from_array);
    auto* const target = reinterpret_cast<cudaArray_t>(to_array);
    constexpr cudaMemcpyKind kind = cudaMemcpyDefault;
    if (from_type == CU_MEMORYTYPE_ARRAY) {
        return to_type == CU_MEMORYTYPE_ARRAY
                   ? cudaMemcpy2DArrayToArray(target, to_x, to_y, source, from_x, from_y,
                                              width_bytes, height)
                   : cudaMemcpy2DFromArray(to, to_pitch, source, from_x, from_y, width_bytes,
                                           height, kind);
    }
    return to_type == CU_MEMORYTYPE_ARRAY
               ? cudaMemcpy2DToArray(target, to_x, to_y, from, from_pitch, width_bytes, height,
                                     kind)
               : cudaMemcpy2D(to, to_pitch, from, from_pitch, width_bytes, height, kind);
}

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
    const bool is_float = format == CU_AD_FORMAT_FLOAT;
    const bool is_signed = format >= CU_AD_FORMAT_SIGNED_INT8;
    const int bits = is_float ? 32 : (is_signed ? 8 : 4) << format % 8;
    return {count > 0 ? bits : 0, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
            is_float    ? cudaChannelFormatKindFloat
            : is_signed ? cudaChannelFormatKindSigned
                        : cudaChannelFormatKindUnsigned};
}

cudaError_t create_array(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* wanted) {
    if (wanted == nullptr) return fail_with(cudaErrorInvalidValue);
    const cudaChannelFormatDesc channels = channels_of(wanted->Format, wanted->NumChannels);
    return cudaMallocArray(reinterpret_cast<cudaArray_t*>(array), &channels, wanted->Width,
                           wanted->Height);
}

cudaError_t create_texture(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling) {
    if (resource == nullptr || sampling == nullptr) return fail_with(cudaErrorInvalidValue);
    cudaResourceDesc memory = {cudaResourceType(resource->resType), {}};
    cudaChannelFormatDesc channels = {};
    if (const auto& linear = resource->res.linear; resource->resType == CU_RESOURCE_TYPE_LINEAR) {
        channels = channels_of(linear.format, linear.numChannels);
        memory.res.linear = {reinterpret_cast<void*>(linear.devPtr), channels, linear.sizeInBytes};
    } else {
        memory.res.array.array = reinterpret_cast<cudaArray_t>(resource->res.array.hArray);
        if (const cudaError_t error = cudaGetChannelDesc(&channels, memory.res.array.array))
            return error;
    }
    // Unless it is told not to, the driver reads short integers as fractions.
    const bool is_fraction = channels.x < 32 && (sampling->flags & CU_TRSF_READ_AS_INTEGER) == 0;
    cudaTextureDesc how = {
        .addressMode = {},
        .filterMode = cudaTextureFilterMode(sampling->filterMode),
        .readMode = is_fraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .borderColor = {},
        .normalizedCoords = (sampling->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0};
    for (int i = 0; i < 3; ++i)
        how.addressMode[i] = cudaTextureAddressMode(sampling->addressMode[i]);
    std::ranges::copy(sampling->borderColor, how.borderColor);
    return cudaCreateTextureObject(texture, &memory, &how, nullptr);
}

}  // namespace

#define CUDASIM_FORWARD(needed, name, parameters, ...)                              \
    CUresult name parameters {                                                      \
        const driver_call call(#name, needs::needed);                               \
        return driver_call::result_of(call.refusal ? call.refusal : (__VA_ARGS__)); \
    }
#include <cudasim/driver_calls.h>

CUresult cudasim::result_is_ignored(CUresult result) {
    result_is_ignored(static_cast<cudaError_t>(result));
    return result;
}

CUresult cuInit(unsigned flags) {
    const driver_call call(__func__, needs::driver);
    int count = 0;
    return flags != 0 ? CUDA_ERROR_INVALID_VALUE
                      : driver_call::result_of(cudaGetDeviceCount(&count));
}

CUresult cuDriverGetVersion(int* version) {
    return static_cast<CUresult>(cudaRuntimeGetVersion(version));
}

CUresult cuGetErrorName(CUresult error, const char** name) {
    if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
    *name = nullptr;
#define CUDASIM_NAME(own, same) \
    if (error == (own)) *name = #own;
    CUDASIM_DRIVER_ERRORS(CUDASIM_NAME)
    return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** description) {
    const CUresult result = cuGetErrorName(error, description);
    if (result == CUDA_SUCCESS) *description = cudaGetErrorString(static_cast<cudaError_t>(error));
    return result;
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* size_bytes, CUdeviceptr inside) {
    if (start == nullptr && size_bytes == nullptr) return CUDA_SUCCESS;  // as on a card
    const machine_access locked;
    const page* place = address_space::find(inside);
    if (place == nullptr || place->owner->kind == memory_kind::pageable)
        return CUDA_ERROR_NOT_FOUND;
    if (start != nullptr) *start = place->owner->address;
    if (size_bytes != nullptr) *size_bytes = place->owner->size_bytes;
    return CUDA_SUCCESS;
}

// Only for the one function that the runtime API has no match for.
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* status) {
    return api_call(__func__, [&] {
        require(name != nullptr);
        const bool is_known = name == std::string_view("cuMemGetAddressRange");
        give(function, is_known ? reinterpret_cast<void*>(cuMemGetAddressRange) : nullptr);
        if (status != nullptr)
            give(status,
                 is_known ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
    });
}
