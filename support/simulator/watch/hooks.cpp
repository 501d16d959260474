// The functions that -fsanitize=thread makes the compiler call. We supply them in place of the
// sanitizer's library. The address sanitizer's would not do: it skips the store in `p[i] *= 2`,
// having just checked the load.

#include "simulator/executor/block.hpp"
#include "simulator/executor/page_cache.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

// --- Plain loads and stores of 1 to 16 bytes that the page cache has missed ---

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline)) void watch_in_kernel(std::uintptr_t address, const void* code) {
    const access made = {address, size_bytes, kind, code};
    const page* place = address_space::find(address);
    if (place != nullptr && place->holds(address, size_bytes)) {
        // The compiler reports 16 bytes this way even for a type that asks for only 8.
        if (address % std::min<std::uint64_t>(size_bytes, 8) != 0) diagnose_misaligned(made);
        if (!is_write(kind) && place->shadow != nullptr && address % size_bytes == 0 &&
            the_races.try_shared_read(*place->shadow, address, size_bytes)) {
            return;
        }
        if (place->current != nullptr && address % size_bytes == 0 &&
            (is_write(kind) ? the_page_cache<size_bytes>.try_write(*place, address)
                            : the_page_cache<size_bytes>.try_read(*place, address))) {
            return;
        }
    }
    check_device_access(made);
}

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline)) void watch_on_host(const page& place, std::uintptr_t address,
                                             const void* code, bool is_checked) {
    if (!is_checked) check_host_access({address, size_bytes, kind});
    if (last_fault_epoch == host_epoch && place.holds(address, size_bytes) &&
        place.owner->kind == memory_kind::managed) {
        note_host_touch(*place.owner, code, is_write(kind));
    }
}

// Every way out is a return or a jump, so this needs no stack frame.
template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline)) void watch_uncached(std::uintptr_t address, const void* code) {
    if (current_mode == mode::device) {
        if (stacks::contains(address)) {
            --accesses_in_turn;
            return;
        }
        if (!is_write(kind) && the_page_cache<size_bytes>.try_read_beside_writes(address)) return;
        watch_in_kernel<size_bytes, kind>(address, code);
    } else if (current_mode == mode::host) {
        const page* place = address_space::first_at(address);
        if (place == nullptr) return;
        const auto& epoch = is_write(kind) ? place->host_write_epoch : place->host_read_epoch;
        const bool is_checked = place->holds(address, size_bytes) && epoch == host_epoch;
        if (!is_checked || last_fault_epoch == host_epoch) {
            watch_on_host<size_bytes, kind>(*place, address, code, is_checked);
        }
    }
}

// --- Volatile ---

// Code that uses volatile expects other threads to act meanwhile. Taking turns at each such access
// ends a spin, and keeps a warp in step, as reductions written for older GPUs assume.
void watch_volatile(const access& made) {
    if (current_mode == mode::device && !stacks::contains(made.address)) {
        the_block.give_way();
    }
    watch(made);
}

}  // namespace

#define CUDASIM_HOOKS(size)                                                                \
    void __tsan_read##size(void* at) {                                                     \
        ++accesses_in_turn;                                                                \
        if (the_page_cache<size>.try_read(address_of(at))) [[likely]]                      \
            return;                                                                        \
        watch_uncached<size, access_kind::read>(address_of(at), CUDASIM_CALLER);           \
    }                                                                                      \
    void __tsan_write##size(void* at) {                                                    \
        ++accesses_in_turn;                                                                \
        latest_write = CUDASIM_CALLER;                                                     \
        if (the_page_cache<size>.try_write(address_of(at))) [[likely]]                     \
            return;                                                                        \
        watch_uncached<size, access_kind::write>(address_of(at), CUDASIM_CALLER);          \
    }                                                                                      \
    void __tsan_volatile_read##size(void* at) {                                            \
        watch_volatile({address_of(at), size, access_kind::atomic_read, CUDASIM_CALLER});  \
    }                                                                                      \
    void __tsan_volatile_write##size(void* at) {                                           \
        watch_volatile({address_of(at), size, access_kind::atomic_write, CUDASIM_CALLER}); \
    }

extern "C" {

// Every watched file calls this, which is what pulls the runtime out of its archive.
void __tsan_init() {}

CUDASIM_HOOKS(1)
CUDASIM_HOOKS(2)
CUDASIM_HOOKS(4)
CUDASIM_HOOKS(8)
CUDASIM_HOOKS(16)

void __tsan_read_range(void* at, std::size_t size_bytes) {
    watch({address_of(at), size_bytes, access_kind::read, CUDASIM_CALLER});
}

void __tsan_write_range(void* at, std::size_t size_bytes) {
    watch({address_of(at), size_bytes, access_kind::write, CUDASIM_CALLER});
}

}  // extern "C"

}  // namespace sim
