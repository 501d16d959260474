// What a kernel's threads may do with memory.

#include "simulator/executor/checks.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/page_cache.hpp"
#include "simulator/executor/page_visits.hpp"
#include "simulator/executor/replay.hpp"
#include "simulator/executor/shared_memory.hpp"
#include "simulator/watch/watch.hpp"

extern "C" __attribute__((weak)) const bool cudasim_has_stdpar;  // see include/stdpar/execution

namespace sim {
namespace {

[[noreturn]] void refuse(const char* cause, const access& made, const allocation& memory,
                         std::string advice) {
    diagnose_in_kernel(
        {cause,
         current_device_site(),
         {text(current_thread_name(), " ", describe(made, memory), "."), describe(memory)},
         std::move(advice)});
}

// What is checked once for each page and launch.
void check_first_use(const allocation& memory, const access& made) {
    const stream& target = running.work->target();
    if (!running.work->is_in_reach(memory)) {
        diagnose_in_kernel(
            {"kernel_uses_other_device",
             current_device_site(),
             {text(current_thread_name(), " ", describe(made, memory), "."), describe(memory),
              text("It is on device ", memory.device, ", and the kernel runs on device ",
                   target.device, ".")},
             "call cudaSetDevice before the allocation as well as before the launch. Or copy it, "
             "or enable peer access, which for cudaMallocAsync takes cudaMemPoolSetAccess."});
    }
    if (!running.work->is_attached(memory)) {
        refuse("not_attached", made, memory,
               "it is attached to the host or to another stream. Attach it to the kernel's stream "
               "with cudaStreamAttachMemAsync.");
    }
}

// Things that are in the program's own data here, and in registers or constant memory on a GPU.
bool is_built_in(const access& made) {
    if (is_write(made.kind)) return false;
    const auto is_in = [&](const auto& variable) {
        return made.address - address_of(&variable) < sizeof variable;
    };
    const bool is_static_guard = is_atomic(made.kind) && made.size_bytes == static_guard_bytes;
    return is_in(threadIdx) || is_in(blockIdx) || is_in(blockDim) || is_in(gridDim) ||
           is_in(cudasim_arguments) || is_read_only(made.address) ||
           (is_static_guard && is_in_program(made.address));
}

std::string origin_of(std::uintptr_t address) {
    if (is_in_program(address)) return "a global or static variable";
    const site_id site = the_machine().sites.at(allocator_of_host_memory(address), 0);
    if (the_machine().sites.lines_of(site).empty())
        return "a local variable, or from malloc, new or a container";
    return "from malloc, new or a container, at " + where(site);
}

[[noreturn]] void diagnose_foreign(const access& made) {
    const std::string deed =
        text(current_thread_name(), is_write(made.kind) ? " writes " : " reads ",
             bytes_text(made.size_bytes));
    if (!address_space::is_mapped(made.address)) {
        const bool is_near_null = made.address < (1U << 24);
        diagnose_in_kernel({is_near_null ? "null_pointer" : "invalid_address",
                            current_device_site(),
                            {text(deed, is_near_null ? " through a null pointer."
                                                     : " where there is no memory at all.")},
                            "check that the pointer was set, that its allocation succeeded, and "
                            "that the index is in range."});
    }
    const char* const advice =
        &cudasim_has_stdpar != nullptr
            ? "capture by value, and keep arrays on the heap, as in a std::vector. Capture its "
              "data(), since the vector itself is not there. -stdpar makes only the heap managed."
            : "allocate it with cudaMallocManaged, or copy it to memory from cudaMalloc. Pointers "
              "inside a structure need the same care. If it is CUDA's memory, check the index.";
    diagnose_in_kernel({"kernel_uses_host_memory",
                        current_device_site(),
                        {text(deed, " of ordinary host memory: ", origin_of(made.address), "."),
                         text("This simulated machine (", the_machine().settings.platform.name,
                              ") has no HMM, so a kernel cannot reach it.")},
                        advice});
}

// For an address in no live allocation. Returns null if there is nothing to record.
page* adopt_or_refuse(const access& made) {
    const allocation* near = address_space::find_around(made.address);
    const bool is_usable = the_machine().settings.platform.kernels_use_pageable;
    // The gaps around a __device__ variable may hold the host's own variables.
    const bool is_certain = near && (near->has_own_mapping() || near->kind == memory_kind::shared);
    if (!is_certain && is_built_in(made)) return nullptr;
    if (is_certain || (near != nullptr && !is_usable)) {
        diagnose_in_kernel(stray_access(current_thread_name(), made, *near, current_device_site()));
    }
    if (!is_usable || !address_space::is_mapped(made.address)) diagnose_foreign(made);
    return &the_machine().heap.adopt_pageable(made.address);
}

void check_in_page(const access& made) {
    page* place = address_space::find(made.address);
    if (place == nullptr) place = adopt_or_refuse(made);
    if (place == nullptr) return;

    const allocation& memory = *place->owner;
    if (!place->holds(made.address, made.size_bytes)) {
        diagnose_in_kernel(
            stray_access(current_thread_name(), made, memory, current_device_site()));
    }
    if (memory.kind == memory_kind::constant && is_write(made.kind)) {
        refuse("kernel_writes_constant", made, memory,
               "set it from the host with cudaMemcpyToSymbol, or make it a __device__ variable.");
    }
    const bool is_shared = memory.kind == memory_kind::shared;
    if (!is_shared && place->current == nullptr) {
        check_first_use(memory, made);
        running.work->start_using(*place, running.work->target().device);
    }
    launch_checks& checks = *running.checks;
    page_shadow& shadow = checks.shadows.prepare(*place, made);
    if (is_shared && !shadow.is_claimed) shared_memory::claim(shadow, made);
    if (!is_atomic(made.kind) || made.is_volatile) checks.races.check(shadow, made);
    const bool may_open = note_visit(shadow, made);
    // An update reads first, and so is marked only once that has been checked.
    if (!is_shared && made.kind != access_kind::atomic_update) place->current->mark(made);

    // The next access of this kind can take the short way.
    const bool is_wanted = (checks.replaying != nullptr && checks.replaying->watch(made, memory)) ||
                           (is_write(made.kind) && checks.races.has_swaps(memory));
    if (may_open && !is_wanted)
        (is_write(made.kind) ? shadow.write_end : shadow.read_end) = shadow.end;
    shadow_cache[cache_slot_of(made.address)] = &shadow;
}

}  // namespace

void check_device_access(const access& made) {
    const mode_scope unwatched(mode::simulator);
    if (is_write(made.kind)) the_repeated_reads.end_period();
    address_space::for_each_part(made, check_in_page);
    if (!is_write(made.kind) || made.kind == access_kind::atomic_update) check_kernel_read(made);
    if (made.kind != access_kind::atomic_update) return;
    const page* const place = address_space::find(made.address);
    if (place != nullptr && place->current != nullptr) place->current->mark(made);
}

void diagnose_misaligned(const access& made) {
    current_mode = mode::simulator;
    refuse("misaligned_address", made, *address_space::find(made.address)->owner,
           "a GPU needs each value at a multiple of its size. Round the offset up.");
}

}  // namespace sim
