// Variables, and questions about memory.

#include <cudasim/launch.h>

#include <cstring>

#include "simulator/api/call.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/shared_memory.hpp"

using namespace sim;

extern "C" char edata;  // from the linker: the variables beyond it start as zeros

namespace {

using initial_values = std::map<std::uintptr_t, std::string>;

memory_kind kind_of(cudasim::space where) {
    switch (where) {
        case cudasim::space::device:
            return memory_kind::device;
        case cudasim::space::constant:
            return memory_kind::constant;
        case cudasim::space::managed:
            return memory_kind::managed;
        case cudasim::space::shared:
            break;
    }
    return memory_kind::shared;
}

cudaPointerAttributes attributes_of(const void* pointer) {
    void* address = const_cast<void*>(pointer);
    const page* place = address_space::find(address_of(pointer));
    if (place == nullptr || place->owner->kind == memory_kind::pageable) {
        const bool is_usable = the_machine().settings.platform.kernels_use_pageable;
        return {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, is_usable ? address : nullptr,
                address};
    }
    const allocation& memory = *place->owner;
    if (memory.is_on_device()) return {cudaMemoryTypeDevice, memory.device, address, nullptr};
    return {memory.kind == memory_kind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
            memory.device, address, address};
}

}  // namespace

void sim::restore_variables() {
    for (const allocation* each : the_machine().heap.live()) {
        const auto found = the_only<initial_values>().find(each->address);
        if (found == the_only<initial_values>().end()) continue;
        void* const bytes = reinterpret_cast<void*>(each->address);
        if (found->second.empty()) std::memset(bytes, 0, each->size_bytes);
        found->second.copy(static_cast<char*>(bytes), each->size_bytes);
    }
}

cudasim::variable::variable(space where, const volatile void* address, size_t size_bytes,
                            const char* name) {
    // A kernel's thread declares those inside a function, and has the lock already.
    std::optional<machine_access> locked;
    if (current_mode == mode::host) locked.emplace();
    const mode_scope unwatched(mode::simulator);

    const page* known = address_space::find(address_of(address));
    if (size_bytes == 0 || (known != nullptr && known->owner->kind != memory_kind::pageable))
        return;
    if (where != space::shared && !is_read_only(address_of(address))) {
        const auto* bytes = static_cast<const char*>(const_cast<const void*>(address));
        the_only<initial_values>()[address_of(address)].assign(
            bytes, address_of(bytes) < address_of(&edata) ? size_bytes : 0);
    }
    // Within a kernel, call_site() would be the launch.
    const site_id site = the_machine().sites.at(__builtin_return_address(0), 0);
    the_machine().heap.adopt({.kind = kind_of(where),
                              .size_bytes = size_bytes,
                              .name = name,
                              .site = site,
                              .address = address_of(address),
                              .gap_bytes = where == space::shared ? shared_gap_bytes : sizeof gap,
                              .is_address_known = where == space::managed});
    if (where == space::shared)
        shared_memory::fill_with_garbage(address_of(address), address_of(address) + size_bytes);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return api_call(__func__, [&] {
        variable_at(symbol).is_address_known = true;
        give(pointer, const_cast<void*>(symbol));
    });
}

cudaError_t cudaGetSymbolSize(size_t* size_bytes, const void* symbol) {
    return api_call(__func__, [&] { give(size_bytes, variable_at(symbol).size_bytes); });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return api_call(__func__, [&] { give(attributes, attributes_of(pointer)); });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return api_call(__func__, [&] {
        if (free_bytes != nullptr)
            give(free_bytes, the_machine().heap.free_bytes(this_thread.device));
        if (total_bytes != nullptr) give(total_bytes, the_machine().settings.device_bytes);
    });
}
