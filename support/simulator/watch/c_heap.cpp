// malloc and free: in a kernel they use the device's heap, and on the host free must not be given
// CUDA's memory.

#include <cstdlib>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/page_cache.hpp"
#include "simulator/machine/untouched.hpp"
#include "simulator/watch/managed_heap.hpp"
#include "simulator/watch/watch.hpp"

extern "C" {
void __libc_free(void* pointer);
void* __libc_realloc(void* pointer, std::size_t size_bytes);
void* __real_malloc(std::size_t size_bytes);
void* __real_calloc(std::size_t count, std::size_t size);
void* __real__Znwm(std::size_t size_bytes);
void* __real__Znam(std::size_t size_bytes);
}

namespace sim {
namespace {

// Returns null when the device's heap is full, from `new` as well.
void* allocate_in_kernel(std::size_t size_bytes) {
    const mode_scope unwatched(mode::simulator);
    machine& computer = the_machine();
    computer.has_used_kernel_heap = true;
    running.is_repeatable = false;
    if (size_bytes == 0) return nullptr;
    const std::uint64_t used_bytes = computer.heap.kernel_malloc_bytes();
    if (size_bytes > computer.kernel_heap_bytes ||
        used_bytes + size_bytes > computer.kernel_heap_bytes) {
        computer.heap_refusal = {current_device_site(), size_bytes, used_bytes};
        return nullptr;
    }
    const allocation* made = computer.heap.allocate({.made_by = allocator::kernel_malloc,
                                                     .size_bytes = size_bytes,
                                                     .site = current_device_site(),
                                                     .device = running.work->target().device});
    return made != nullptr ? reinterpret_cast<void*>(made->address) : nullptr;
}

// Returns true if `pointer` has been dealt with, and false if it is the C library's.
bool release_or_refuse(const char* function, void* pointer) {
    const page* place = address_space::first_at(address_of(pointer));
    if (current_mode == mode::simulator || place == nullptr) return false;
    if (current_mode == mode::host) {
        if (is_from_managed_heap(pointer)) {
            release_to_managed_heap(pointer);
            return true;
        }
        if (!place->owner->has_own_mapping() && !address_space::find(address_of(pointer)))
            return false;
        const machine_access locked;
        allocation* memory = address_space::find_around(address_of(pointer));
        if (memory == nullptr) return false;
        if (memory->made_by != allocator::cuda_host_register) {
            diagnose(wrong_deallocator(function, *memory, the_machine().sites.here()));
        }
        // Common and harmless at the end of a program. The bytes are ordinary memory again.
        the_machine().heap.release(*memory, the_machine().sites.here());
        return false;
    }

    const mode_scope unwatched(mode::simulator);
    allocation* memory = address_space::find_around(address_of(pointer));
    if (memory == nullptr || !memory->has_own_mapping()) return false;
    if (memory->made_by != allocator::kernel_malloc) {
        diagnose_in_kernel(wrong_deallocator(function, *memory, current_device_site()));
    }
    if (memory->is_freed) diagnose_in_kernel(double_free(*memory, current_device_site()));
    running.is_repeatable = false;
    clear_page_caches();
    the_machine().heap.release(*memory, current_device_site());
    return true;
}

bool is_in_kernel() {
    return current_mode == mode::device;
}

// The host's latest allocations, in a ring, only so that a diagnosis can say where one was made.
struct host_block {
    std::atomic<std::uintptr_t> address;
    std::atomic<std::size_t> size_bytes;
    std::atomic<const void*> code;
};
constinit std::array<host_block, 1 << 14> host_blocks = {};
constinit std::atomic<std::size_t> host_block_count = 0;

void* remember(void* pointer, std::size_t size_bytes, const void* code) {
    if (current_mode != mode::host) return pointer;
    host_block& block = host_blocks[host_block_count++ % host_blocks.size()];
    block.address.store(address_of(pointer), std::memory_order_relaxed);
    block.size_bytes.store(size_bytes, std::memory_order_relaxed);
    block.code.store(code, std::memory_order_relaxed);
    return pointer;
}

void* as_untouched(void* block, std::size_t size_bytes) {
    if (size_bytes < untouched::least_block_bytes || size_bytes > untouched::most_block_bytes ||
        block == nullptr || current_mode != mode::host) {
        return block;
    }
    const mode_scope unwatched(mode::simulator);
    if (!the_machine().settings.platform.kernels_use_pageable) return block;
    const machine_access locked;
    the_machine().heap.renew_pageable(address_of(block), size_bytes);
    return block;
}

void* allocate(void* (*on_host)(std::size_t), std::size_t size_bytes, const void* code) {
    if (is_in_kernel()) return allocate_in_kernel(size_bytes);
    return remember(as_untouched(on_host(size_bytes), size_bytes), size_bytes, code);
}

}  // namespace

const void* allocator_of_host_memory(std::uintptr_t address) {
    for (std::size_t age = 1; age <= host_blocks.size(); ++age) {
        const host_block& block = host_blocks[(host_block_count - age) % host_blocks.size()];
        if (address - block.address < block.size_bytes) return block.code;
    }
    return nullptr;
}

}  // namespace sim

extern "C" {

// These two replace glibc's own, so that they also see the calls made by operator delete.

void free(void* pointer) noexcept {
    if (!sim::release_or_refuse("free or delete", pointer)) __libc_free(pointer);
}

void* realloc(void* pointer, std::size_t size_bytes) noexcept {
    if (sim::current_mode == sim::mode::host && sim::is_from_managed_heap(pointer)) {
        return sim::reallocate_in_managed_heap(pointer, size_bytes);
    }
    if (!sim::is_in_kernel()) sim::release_or_refuse("realloc", pointer);
    return __libc_realloc(pointer, size_bytes);
}

void* __wrap_malloc(std::size_t size_bytes) {
    return sim::allocate(__real_malloc, size_bytes, CUDASIM_CALLER);
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    return sim::remember(__real_calloc(count, size), count * size, CUDASIM_CALLER);
}

// operator new
void* __wrap__Znwm(std::size_t size_bytes) {
    return sim::allocate(__real__Znwm, size_bytes, CUDASIM_CALLER);
}

// operator new[]
void* __wrap__Znam(std::size_t size_bytes) {
    return sim::allocate(__real__Znam, size_bytes, CUDASIM_CALLER);
}

}  // extern "C"
