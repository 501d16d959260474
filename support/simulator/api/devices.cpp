// Choosing a device, asking about it, and joining devices as peers.

#include <cstdio>

#include "simulator/api/children.hpp"
#include "simulator/api/driver.hpp"
#include "simulator/api/process.hpp"

using namespace sim;

namespace {

constexpr int max_policy_window_bytes = 128 << 20;

// The multiprocessors and the cache are the modelled card's, so that a grid can be sized to fill
// it.
cudaDeviceProp properties_of(int device) {
    const settings& chosen = the_machine().settings;
    const platform& gpu = chosen.platform;
    cudaDeviceProp properties = {
        .name = {},
        .major = gpu.major,
        .minor = gpu.minor,
        .multiProcessorCount = chosen.multiprocessor_count,
        .warpSize = warp_size,
        .maxThreadsPerBlock = max_block_size,
        .maxThreadsDim = {max_block_size, max_block_size, max_block_depth},
        .maxGridSize = {max_grid_width, max_grid_height, max_grid_height},
        .maxThreadsPerMultiProcessor = chosen.threads_per_multiprocessor,
        .maxBlocksPerMultiProcessor = chosen.blocks_per_multiprocessor,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .totalGlobalMem = chosen.device_bytes,
        .totalConstMem = 65536,
        .sharedMemPerBlock = usual_shared_bytes,
        .sharedMemPerBlockOptin = max_shared_bytes,
        .sharedMemPerMultiprocessor = max_shared_bytes,
        .memPitch = 0x7fffffff,
        .textureAlignment = 512,
        .maxTexture1D = max_texture_width,
        .maxTexture2D = {max_texture_width, max_texture_height},
        .maxTexture3D = {max_texture_side_3d, max_texture_side_3d, max_texture_side_3d},
        .memoryBusWidth = 4096,
        .l2CacheSize = static_cast<int>(chosen.card["l2_mib"] * (1 << 20)),
        .persistingL2CacheMaxSize = static_cast<int>(chosen.card["l2_mib"] * (1 << 20) * 5 / 8),
        .accessPolicyMaxWindowSize = max_policy_window_bytes,
        .ECCEnabled = 0,
        .pciDomainID = 0,
        .pciBusID = device + 1,
        .pciDeviceID = 0,
        .tccDriver = 0,
        .isMultiGpuBoard = 0,
        .integrated = gpu.moves == migration::never,
        .canMapHostMemory = 1,
        .hostRegisterSupported = 1,
        .canUseHostPointerForRegisteredMem = 1,
        .concurrentKernels = 1,
        .asyncEngineCount = 2,
        .streamPrioritiesSupported = 1,
        .computePreemptionSupported = gpu.major >= 6,
        .cooperativeLaunch = gpu.major >= 6,
        .memoryPoolsSupported = 1,
        .unifiedAddressing = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = gpu.has_concurrent_access(),
        .pageableMemoryAccess = gpu.kernels_use_pageable,
        .pageableMemoryAccessUsesHostPageTables = gpu.is_coherent,
        .directManagedMemAccessFromHost = gpu.is_coherent,
        .hostNativeAtomicSupported = gpu.is_coherent,
        .clockRate = static_cast<int>(chosen.card["clock_ghz"] * 1e6),
        .memoryClockRate = 715'000,
        .computeMode = cudaComputeModeDefault,
        .deviceOverlap = 1,
        .kernelExecTimeoutEnabled = 0};
    std::snprintf(properties.name, sizeof properties.name, "Simulated GPU (%s)", gpu.name);
    return properties;
}

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
#define CUDASIM_ANSWER(name, value, property) \
    if (attribute == cudaDevAttr##name) return properties.property;
    CUDASIM_DEVICE_ATTRIBUTES(CUDASIM_ANSWER)
    throw api_error{cudaErrorInvalidValue};
}

// Kept only to be read back: printf and launches from kernels have no buffer here, and the modelled
// cache has no policies.
std::uint64_t printf_limit_bytes = 1 << 20;
std::uint64_t pending_launch_limit = 2048;
std::uint64_t persisting_limit_bytes = 0;
using policy_windows = std::map<std::uint32_t, cudaAccessPolicyWindow>;  // by stream
unsigned device_flags = cudaDeviceMapHost;
cudaFuncCache cache_preference = cudaFuncCachePreferNone;

std::uint64_t& limit_for(cudaLimit limit) {
    if (limit == cudaLimitStackSize) return the_machine().stack_limit_bytes;
    if (limit == cudaLimitPrintfFifoSize) return printf_limit_bytes;
    if (limit == cudaLimitDevRuntimePendingLaunchCount) return pending_launch_limit;
    if (limit == cudaLimitPersistingL2CacheSize) return persisting_limit_bytes;
    require(limit == cudaLimitMallocHeapSize, limit < cudaLimitPersistingL2CacheSize
                                                  ? cudaErrorUnsupportedLimit
                                                  : cudaErrorInvalidValue);
    return the_machine().kernel_heap_bytes;
}

void set_peer_access(int peer, bool is_enabled) {
    require_device(peer);
    require(peer != this_thread.device || !is_enabled, cudaErrorPeerAccessUnsupported);
    paging::processor_set& peers = the_machine().peers.at(this_thread.device);
    require(((peers & paging::only(peer)) != 0) != is_enabled,
            is_enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled);
    peers ^= paging::only(peer);
}

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) {
    const machine_access locked;
    start_runtime();
    return cudaRuntimeGetVersion(version);
}

// This one needs no device.
cudaError_t cudaRuntimeGetVersion(int* version) {
    if (version == nullptr) return cudaErrorInvalidValue;
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
    if (in_kernel::is_caller()) return in_kernel::get_device_count(count);
    if (count != nullptr) *count = 0;
    return api_call(__func__, [&] { give(count, the_machine().settings.device_count); });
}

cudaError_t cudaGetDevice(int* device) {
    if (in_kernel::is_caller()) return in_kernel::get_device(device);
    return api_call(__func__, [&] { give(device, this_thread.device); });
}

cudaError_t cudaSetDevice(int device) {
    return api_call(__func__, [&] {
        require_device(device);
        this_thread.device = device;
        use_runtime_context();
    });
}

// All the devices are alike, so the first is as good a match as any.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
    return api_call(__func__, [&] {
        require(wanted != nullptr);
        give(device, 0);
    });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
    return api_call(__func__, [&] { give(flags, device_flags); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return api_call(__func__, [&] {
        constexpr unsigned schedules =
            cudaDeviceScheduleSpin | cudaDeviceScheduleYield | cudaDeviceScheduleBlockingSync;
        require(flags <= 0xff && std::popcount(flags & schedules) <= 1);
        device_flags = flags | cudaDeviceMapHost;
    });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return api_call(__func__, [&] {
        require_device(device);
        give(properties, properties_of(device));
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return api_call(__func__, [&] {
        require_device(device);
        give(value, attribute_of(properties_of(device), attribute));
    });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return api_call(__func__, [&] { give(value, limit_for(limit)); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return api_call(__func__, [&] {
        // Several devices share one heap here, and the next may not have used its own yet.
        const machine& computer = the_machine();
        require(limit != cudaLimitMallocHeapSize || !computer.has_used_kernel_heap ||
                computer.settings.device_count > 1);
        require(limit != cudaLimitPersistingL2CacheSize ||
                value <= std::size_t(properties_of(0).persistingL2CacheMaxSize));
        if (limit == cudaLimitStackSize) {
            constexpr std::size_t most_bytes = 512 << 10;
            require(value <= most_bytes);
            wait_for_device(this_thread.device);
            value = round_up(value, 16);
        }
        // A card makes a very small heap larger, by an amount that CUDA does not state.
        constexpr std::size_t least_heap_bytes = 1 << 20;
        limit_for(limit) =
            limit == cudaLimitMallocHeapSize ? std::max(value, least_heap_bytes) : value;
    });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
    return api_call(__func__, [&] { give(preference, cache_preference); });
}

// CUDA too is free to ignore a preference.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return api_call(__func__, [&] {
        require(preference <= cudaFuncCachePreferEqual);
        cache_preference = preference;
    });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
    return api_call(__func__, [&] {
        require(attribute == cudaStreamAttributeAccessPolicyWindow && value != nullptr);
        const cudaAccessPolicyWindow& window = value->accessPolicyWindow;
        require(window.num_bytes <= max_policy_window_bytes && window.hitRatio >= 0 &&
                window.hitRatio <= 1 && window.missProp != cudaAccessPropertyPersisting);
        the_only<policy_windows>()[stream_of(stream).id] = window;
    });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
    return api_call(__func__, [&] {
        require(attribute == cudaStreamAttributeAccessPolicyWindow);
        give(value, cudaStreamAttrValue{the_only<policy_windows>()[stream_of(stream).id]});
    });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
    return api_call(__func__, [] {});
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return api_call(__func__, [&] {
        require_device(device);
        require_device(peer);
        give(can_access, device != peer);
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return api_call(__func__, [&] {
        require(flags == 0);
        set_peer_access(peer, true);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return api_call(__func__, [&] { set_peer_access(peer, false); });
}

cudaError_t cudaDeviceSynchronize() {
    return api_call(__func__, [] {
        forbid_wait_for_capturing_stream();
        wait_for_device(this_thread.device);
    });
}

cudaError_t cudaDeviceReset() {
    return api_call(__func__, [] {
        machine& computer = the_machine();
        computer.kernel_error = cudaSuccess;
        wait_for_device(this_thread.device);
        const site_id site = call_site();
        computer.resets.insert(site);
        computer.heap_refusal.reset();
        computer.peers.at(this_thread.device) = 0;
        for (allocation* each : computer.heap.live()) {
            if (each->made_by != allocator::declaration && each->device == this_thread.device) {
                computer.heap.release(*each, site);
            }
        }
        destroy_streams_and_events(site);
        // All devices share one copy of these.
        if (computer.settings.device_count > 1) return;
        restore_variables();
        computer.stack_limit_bytes = usual_stack_bytes;
        computer.kernel_heap_bytes = usual_heap_bytes;
        computer.has_used_kernel_heap = false;
    });
}
