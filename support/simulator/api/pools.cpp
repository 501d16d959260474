// Each device's pool, from which cudaMallocAsync allocates. It keeps no freed memory here, so what
// it holds is only a figure of the time model.

#include "simulator/api/allocate.hpp"

using namespace sim;

namespace {

std::array<std::uint64_t, paging::max_devices> release_thresholds = {};

int device_of(cudaMemPool_t pool) {
    require(address_of(pool) - 1 < std::uintptr_t(the_machine().settings.device_count));
    return static_cast<int>(address_of(pool) - 1);
}

void give_pool(cudaMemPool_t* pool, int device) {
    require_device(device);
    give(pool, reinterpret_cast<cudaMemPool_t>(std::intptr_t{device} + 1));
}

void trim_pool_to(int device, std::uint64_t kept_bytes) {
    machine& computer = the_machine();
    charge_exclusive(computer.allocation_time.trim_pool_ns(computer.costs, device, kept_bytes));
}

paging::processor_set& pools_open_to(cudaMemLocation user) {
    require(user.type == cudaMemLocationTypeDevice);
    require_device(user.id);
    return the_machine().open_pools.at(user.id);
}

std::uint64_t pool_attribute(int device, cudaMemPoolAttr attribute) {
    if (attribute == cudaMemPoolAttrReleaseThreshold) return release_thresholds.at(device);
    if (attribute == cudaMemPoolAttrReservedMemCurrent)
        return the_machine().allocation_time.pool_bytes(device);
    require(attribute == cudaMemPoolAttrUsedMemCurrent);
    std::uint64_t used_bytes = 0;
    for (const allocation* each : the_machine().heap.live()) {
        if (each->made_by == allocator::cuda_malloc_async && each->device == device)
            used_bytes += each->size_bytes;
    }
    return used_bytes;
}

}  // namespace

void sim::trim_pool() {
    trim_pool_to(this_thread.device, release_thresholds.at(this_thread.device));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return api_call(__func__, [&] { give_pool(pool, device); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return api_call(__func__, [&] { give_pool(pool, device); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
    return api_call(__func__, [&] { trim_pool_to(device_of(pool), kept_bytes); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return api_call(__func__, [&] {
        require(attribute == cudaMemPoolAttrReleaseThreshold && value != nullptr);
        release_thresholds.at(device_of(pool)) = *static_cast<const std::uint64_t*>(value);
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return api_call(__func__, [&] {
        give(static_cast<std::uint64_t*>(value), pool_attribute(device_of(pool), attribute));
    });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* changes,
                                 size_t count) {
    return api_call(__func__, [&] {
        const int owner = device_of(pool);
        require(changes != nullptr);
        for (const cudaMemAccessDesc& each : std::span(changes, count)) {
            paging::processor_set& open = pools_open_to(each.location);
            const bool is_allowed = each.flags == cudaMemAccessFlagsProtReadWrite;
            require(is_allowed || each.location.id != owner, cudaErrorInvalidDevice);
            open = is_allowed ? open | paging::only(owner) : open & ~paging::only(owner);
        }
    });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
    return api_call(__func__, [&] {
        const int owner = device_of(pool);
        require(location != nullptr);
        const bool is_allowed =
            (pools_open_to(*location) & paging::only(owner)) != 0 || location->id == owner;
        give(flags, is_allowed ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
    });
}
