#include "simulator/api/allocate.hpp"

#include <cudasim/label.h>

#include "simulator/api/children.hpp"
#include "simulator/api/driver.hpp"
#include "simulator/machine/host_threads.hpp"

namespace sim {
namespace {

constexpr std::uint64_t pitch_alignment_bytes = 512;

// What the source calls this thread's next allocation, and what a library has asked for instead.
constinit thread_local const char* next_name = "";
constinit thread_local const char* label = nullptr;

// Gives null for no bytes, and leaves null behind a failure.
allocation* allocate_into(void** pointer, memory_kind kind, allocator made_by,
                          std::uint64_t size_bytes) {
    give(pointer, nullptr);
    if (size_bytes == 0) return nullptr;
    allocation& made = allocate(kind, made_by, size_bytes);
    give(pointer, reinterpret_cast<void*>(made.address));
    return &made;
}

void allocate_pinned(void** pointer, std::uint64_t size_bytes, unsigned flags) {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    allocate_into(pointer, memory_kind::pinned, allocator::cuda_malloc_host, size_bytes);
}

std::uint64_t allocate_rows(void** pointer, std::uint64_t width_bytes, std::uint64_t row_count) {
    require(width_bytes <= INT32_MAX, cudaErrorMemoryAllocation);
    const std::uint64_t pitch = round_up(width_bytes, pitch_alignment_bytes);
    allocate_into(pointer, memory_kind::device, allocator::cuda_malloc,
                  checked_product(pitch, row_count));
    return row_count != 0 ? pitch : 0;
}

void release(allocation& memory) {
    machine& computer = the_machine();
    charge_exclusive(computer.allocation_time.free_ns(computer.costs, memory));
    computer.heap.release(memory, call_site());
}

void charge_for(const allocation& made) {
    charge_exclusive(the_machine().allocation_time.allocate_ns(the_machine().costs, made));
}

// The memory may be handed out again at once, so this counts as writing every byte.
void release_without_waiting(allocation& memory, const vector_clock& seen, bool is_host) {
    for (const page& each : memory.pages) {
        for (const std::unique_ptr<footprint>& earlier : each.pending) {
            if (seen.has_seen(*earlier->owner)) continue;
            const access all = {each.begin, each.end - each.begin, access_kind::write};
            if (const std::optional<clash> found = find_clash(*earlier, all)) {
                diagnose_clash(*earlier, *found, text(current_function(), ", in effect,"),
                               call_site(), is_host);
            }
        }
    }
    release(memory);
}

stream& uncaptured_stream(cudaStream_t handle) {
    stream& target = stream_of(handle);
    if (!target.capturing.graph) return target;
    diagnose({"not_supported",
              call_site(),
              {text("The simulator cannot capture ", current_function(), " into a graph.")},
              "allocate before the capture, and free after the graph's last launch."});
}

}  // namespace

allocation& allocate(memory_kind kind, allocator made_by, std::uint64_t size_bytes) {
    if (made_by != allocator::cuda_malloc_async) forbid_during_capture();
    allocation* made = the_machine().heap.allocate({.kind = kind,
                                                    .made_by = made_by,
                                                    .size_bytes = size_bytes,
                                                    .name = std::exchange(next_name, ""),
                                                    .site = call_site(),
                                                    .device = this_thread.device});
    require(made != nullptr, cudaErrorMemoryAllocation);
    charge_for(*made);
    note_in_context(*made);
    return *made;
}

allocation& allocation_to_free(const void* pointer, std::initializer_list<allocator> makers) {
    allocation* memory = address_space::find_around(address_of(pointer));
    const auto refusal = [](mistake found) {
        return api_error{cudaErrorInvalidValue, std::move(found)};
    };
    if (memory == nullptr ||
        (!memory->has_own_mapping() && memory->address != address_of(pointer))) {
        throw refusal(
            {"wrong_deallocator",
             call_site(),
             {text(current_function(), " is given a pointer that CUDA did not allocate.")},
             "release memory from malloc with free, and memory from new with delete."});
    }
    if (memory->is_freed) {
        if (!the_machine().resets.contains(memory->freed_at)) {
            throw refusal(double_free(*memory, call_site()));
        }
        // Destructors often run after cudaDeviceReset, and the error seldom does any harm.
        refuse_with_note(
            cudaErrorInvalidValue,
            use_after_reset(text(current_function(), " is given ", name_of(*memory),
                                 ", which was allocated at ", where(memory->site), "."),
                            memory->freed_at, call_site()));
    }
    if (std::ranges::find(makers, memory->made_by) == makers.end()) {
        throw refusal(wrong_deallocator(current_function(), *memory, call_site()));
    }
    if (memory->address != address_of(pointer)) {
        throw refusal({"wrong_pointer_freed",
                       call_site(),
                       {text(current_function(), " is given a pointer that is not to the start of ",
                             name_of(*memory), "."),
                        describe(*memory)},
                       "keep the pointer that the allocation gave, and free that."});
    }
    return *memory;
}

void wait_and_release(allocation& memory) {
    machine& computer = the_machine();
    for (int device = 0; device < computer.settings.device_count; ++device) {
        if (memory.kind != memory_kind::device || computer.can_reach(device, memory))
            wait_for_device(device);
    }
    release(memory);
}

std::uint64_t checked_product(std::uint64_t a, std::uint64_t b) {
    std::uint64_t product = 0;
    require(!__builtin_mul_overflow(a, b, &product));
    return product;
}

}  // namespace sim

using namespace sim;

void cudasim::label_allocations(const char* name) {
    label = name;
    next_name = "";
}

void cudasim::name_next_allocation(const char* name) {
    next_name = label != nullptr ? label : name;
}

// --- Device and managed memory ---

cudaError_t cudaMalloc(void** pointer, size_t size_bytes) {
    if (in_kernel::is_caller()) return in_kernel::allocate(pointer, size_bytes);
    return api_call(__func__, [&] {
        allocate_into(pointer, memory_kind::device, allocator::cuda_malloc, size_bytes);
    });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width_bytes, size_t height) {
    return api_call(__func__, [&] { give(pitch, allocate_rows(pointer, width_bytes, height)); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return api_call(__func__, [&] {
        cudaPitchedPtr made = {nullptr, 0, extent.width, extent.height};
        made.pitch =
            allocate_rows(&made.ptr, extent.width, checked_product(extent.height, extent.depth));
        give(pointer, made);
    });
}

cudaError_t cudaMallocManaged(void** pointer, size_t size_bytes, unsigned flags) {
    return api_call(__func__, [&] {
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
        allocation* made = allocate_into(pointer, memory_kind::managed,
                                         allocator::cuda_malloc_managed, size_bytes);
        if (made != nullptr) made->attachment = made->first_attachment = flags;
    });
}

cudaError_t cudaFree(void* pointer) {
    if (in_kernel::is_caller()) return in_kernel::release(pointer);
    return api_call(__func__, [&] {
        if (pointer == nullptr) return;
        allocation& memory = allocation_to_free(
            pointer,
            {allocator::cuda_malloc, allocator::cuda_malloc_managed, allocator::cuda_malloc_async});
        if (memory.made_by != allocator::cuda_malloc_async) return wait_and_release(memory);

        release_without_waiting(memory, host_threads::clock(), true);  // as from any pool
    });
}

// --- Pinned memory ---

cudaError_t cudaMallocHost(void** pointer, size_t size_bytes) {
    return cudaMallocHost(pointer, size_bytes, 0);
}

cudaError_t cudaMallocHost(void** pointer, size_t size_bytes, unsigned flags) {
    return api_call(__func__, [&] { allocate_pinned(pointer, size_bytes, flags); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t size_bytes, unsigned flags) {
    return api_call(__func__, [&] { allocate_pinned(pointer, size_bytes, flags); });
}

cudaError_t cudaFreeHost(void* pointer) {
    return api_call(__func__, [&] {
        if (pointer == nullptr) return;
        wait_and_release(allocation_to_free(pointer, {allocator::cuda_malloc_host}));
    });
}

cudaError_t cudaHostRegister(void* pointer, size_t size_bytes, unsigned flags) {
    return api_call(__func__, [&] {
        require(pointer != nullptr && size_bytes != 0 &&
                size_bytes <= the_machine().settings.host_bytes);
        require(flags <= (cudaHostRegisterPortable | cudaHostRegisterMapped));
        const std::uintptr_t address = address_of(pointer);
        for (const allocation* each : the_machine().heap.live()) {
            require(each->kind == memory_kind::pageable || each->end() <= address ||
                        each->address >= address + size_bytes,
                    each->made_by == allocator::cuda_host_register
                        ? cudaErrorHostMemoryAlreadyRegistered
                        : cudaErrorInvalidValue);
        }
        charge_for(the_machine().heap.adopt({.kind = memory_kind::pinned,
                                             .made_by = allocator::cuda_host_register,
                                             .size_bytes = size_bytes,
                                             .name = std::exchange(next_name, ""),
                                             .site = call_site(),
                                             .device = this_thread.device,
                                             .address = address}));
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return api_call(__func__, [&] {
        require(pointer != nullptr);
        require(address_space::find_around(address_of(pointer)), cudaErrorHostMemoryNotRegistered);
        wait_and_release(allocation_to_free(pointer, {allocator::cuda_host_register}));
    });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
    return api_call(__func__, [&] {
        const allocation* memory =
            allocation_holding({address_of(host_pointer), 1, access_kind::read});
        require(flags == 0 && memory != nullptr && memory->kind == memory_kind::pinned);
        give(device_pointer, host_pointer);
    });
}

// --- In stream order ---

cudaError_t cudaMallocAsync(void** pointer, size_t size_bytes, cudaStream_t stream) {
    return api_call(__func__, [&] {
        const operation work(uncaptured_stream(stream), call_site(), "allocation");
        allocation* made =
            allocate_into(pointer, memory_kind::device, allocator::cuda_malloc_async, size_bytes);
        if (made != nullptr) made->made_in = work.identity();
    });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return api_call(__func__, [&] {
        if (pointer == nullptr) return;
        sim::stream& target = uncaptured_stream(stream);
        submit(target, [pointer](sim::stream& in) {
            allocation& memory =
                allocation_to_free(pointer, {allocator::cuda_malloc_async, allocator::cuda_malloc});
            the_machine().timeline.catch_up(in);
            release_without_waiting(memory, in.clock, false);
        });
    });
}
