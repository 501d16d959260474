// The calls that are given a kernel's address: launches with no chevrons, and questions about it.
#pragma once

#include <type_traits>
#include <utility>

#include "api.h"
#include "launch.h"

namespace cudasim {

// What it takes to call a kernel, given its address and an array of pointers to its arguments.
struct kernel_type {
    void (*call)(const void* kernel, void** arguments);
    const size_t* parameter_bytes;
    const size_t* parameter_alignments;
    size_t parameter_count;
    bool takes_plain_data;  // so that zeros will do for arguments
};

template <typename... Parameters, size_t... index>
void unpack(void (*kernel)(Parameters...), [[maybe_unused]] void** arguments,
            std::index_sequence<index...> /*each*/) {
    kernel(*static_cast<std::remove_reference_t<Parameters>*>(arguments[index])...);
}

template <typename... Parameters>
kernel_type type_like(void (* /*kernel*/)(Parameters...)) {
    static constexpr size_t sizes[] = {sizeof(Parameters)..., 0};
    static constexpr size_t alignments[] = {alignof(Parameters)..., 0};
    const auto call = [](const void* erased, void** arguments) {
        cudasim::unpack((void (*)(Parameters...))erased, arguments,
                        std::index_sequence_for<Parameters...>());
    };
    return {call, sizes, alignments, sizeof...(Parameters),
            (std::is_trivially_copyable_v<Parameters> && ...)};
}

void note_type(const void* kernel, const kernel_type& type);

// CUDA passes a kernel as a void*, which has lost its type. So simcc puts one of these into a cast
// that may be of a kernel: (void*)k becomes (void*)(kernel_address)k.
class kernel_address {
public:
    template <typename... Parameters>
    kernel_address(void (*kernel)(Parameters...)) : address_((void*)kernel) {
        if constexpr (std::is_invocable_v<decltype(kernel), Parameters&...>)
            note_type(address_, cudasim::type_like(kernel));
    }

    template <typename Other>
    kernel_address(Other other) : address_((void*)other) {}

    explicit operator void*() const { return address_; }

private:
    void* address_;
};

}  // namespace cudasim

// --- Launches ---

cudaError_t cudaLaunchKernel(cudasim::kernel_address kernel, dim3 grid, dim3 block,
                             void** arguments, size_t shared_bytes = 0,
                             cudaStream_t stream = nullptr);

// All the blocks are resident together, so they may wait for each other with grid_group::sync.
cudaError_t cudaLaunchCooperativeKernel(cudasim::kernel_address kernel, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes = 0,
                                        cudaStream_t stream = nullptr);

enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore = 0,
    cudaLaunchAttributeCooperative = 2,
    cudaLaunchAttributePriority = 8
};

union cudaLaunchAttributeValue {
    int cooperative;
    int priority;
};

struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
    dim3 gridDim;
    dim3 blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
};

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* wanted, void (*kernel)(Parameters...),
                               Arguments&&... arguments) {
    cudasim::configuration launch(wanted->gridDim, wanted->blockDim, wanted->dynamicSmemBytes,
                                  wanted->stream);
    launch.returns_status = true;
    for (unsigned i = 0; i < wanted->numAttrs; ++i) {
        if (wanted->attrs[i].id == cudaLaunchAttributeCooperative)
            launch.is_cooperative = wanted->attrs[i].val.cooperative != 0;
    }
    kernel(std::forward<Arguments>(arguments)...);
    return launch.status;
}

// --- Attributes and occupancy ---

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout = 9,
};

enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1 = 0,
    cudaSharedmemCarveoutMaxShared = 100,
};

enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte,
};

// Only nvcc can know the first four, so here a kernel has 32 registers and no static memory.
struct cudaFuncAttributes {
    size_t sharedSizeBytes;
    size_t constSizeBytes;
    size_t localSizeBytes;
    int numRegs;
    int maxThreadsPerBlock;
    int ptxVersion;
    int binaryVersion;
    int cacheModeCA;
    int maxDynamicSharedSizeBytes;
    int preferredShmemCarveout;
};

#define cudaOccupancyDefault 0x00
#define cudaOccupancyDisableCachingOverride 0x01

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks);
cudaError_t cudaFuncSetSharedMemConfig(cudasim::kernel_address kernel, cudaSharedMemConfig banks);
cudaError_t cudaFuncSetCacheConfig(cudasim::kernel_address kernel, cudaFuncCache preference);
cudaError_t cudaFuncSetAttribute(cudasim::kernel_address kernel, cudaFuncAttribute attribute,
                                 int value);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, cudasim::kernel_address kernel);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* block_count,
                                                          cudasim::kernel_address kernel,
                                                          int block_size, size_t shared_bytes);
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* least_grid_size, int* block_size,
                                               cudasim::kernel_address kernel,
                                               size_t shared_bytes = 0, int block_size_limit = 0);

inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* block_count, cudasim::kernel_address kernel, int block_size, size_t shared_bytes,
    unsigned /*flags*/) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(block_count, kernel, block_size,
                                                         shared_bytes);
}

// The largest of the block sizes that keep the most threads resident.
template <typename SharedBytes>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* least_grid_size, int* block_size,
                                                           cudasim::kernel_address kernel,
                                                           SharedBytes shared_bytes_for,
                                                           int block_size_limit = 0) {
    if (least_grid_size == nullptr || block_size == nullptr) return cudaErrorInvalidValue;
    cudaFuncAttributes attributes = {};
    int device = 0;
    int multiprocessors = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
    if (error == cudaSuccess) error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    int size = attributes.maxThreadsPerBlock;
    if (block_size_limit > 0 && block_size_limit < size) size = block_size_limit;
    int best_size = 0;
    int best_count = 0;
    for (int count = 0; size > 0 && error == cudaSuccess; size = (size - 1) / 32 * 32) {
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, kernel, size,
                                                              shared_bytes_for(size));
        if (count * size <= best_count * best_size) continue;
        best_size = size;
        best_count = count;
    }
    *least_grid_size = best_count * multiprocessors;
    *block_size = best_size;
    return error;
}
