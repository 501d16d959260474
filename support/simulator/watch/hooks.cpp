// The functions that -fsanitize=thread makes the compiler call. We supply them in place of the
// sanitizer's library. The address sanitizer's would not do: it skips the store in `p[i] *= 2`,
// having just checked the load.

#include "simulator/executor/block.hpp"
#include "simulator/executor/page_cache.hpp"
#include "simulator/machine/set_bytes.hpp"
#include "simulator/watch/watch.hpp"

namespace sim {
namespace {

// --- Plain loads and stores of 1 to 16 bytes ---

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((always_inline)) inline bool try_access(const page_shadow& shadow, int shift,
                                                      std::uintptr_t address, const void* code) {
    return is_write(kind) ? try_write<size_bytes>(shadow, shift, address, code)
                          : try_read<size_bytes>(shadow, shift, address, code);
}

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline, flatten)) void watch_in_kernel(std::uintptr_t address, const void* code) {
    const access made = {address, size_bytes, kind, code};
    const page* place = address_space::find(address);
    if (place != nullptr && place->holds(address, size_bytes)) {
        // The compiler reports 16 bytes this way even for a type that asks for only 8.
        if (address % std::min<std::uint64_t>(size_bytes, 8) != 0) diagnose_misaligned(made);
        if (place->shadow != nullptr) {
            shadow_cache[cache_slot_of(address)] = place->shadow;
            if (try_access<size_bytes, kind>(*place->shadow, place->shadow->shift, address, code))
                return;
        }
    }
    check_device_access(made);
}

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline, flatten)) void watch_on_host(page& place, std::uintptr_t address,
                                                      const void* code, bool is_checked) {
    if (!is_checked) check_host_access({address, size_bytes, kind});
    if (place.set_words != nullptr) {
        const access made = {address, size_bytes, kind};
        is_write(kind) && place.holds(address, size_bytes) ? mark_set(place, made)
                                                           : track_host_access(made);
    }
    if (last_fault_epoch == host_epoch && place.holds(address, size_bytes) &&
        place.owner->kind == memory_kind::managed) {
        note_host_touch(*place.owner, code, is_write(kind));
    }
}

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline, flatten)) void watch_local(std::uintptr_t address) {
    check_local_access({address, size_bytes, kind});
}

template <std::uint64_t size_bytes, access_kind kind>
__attribute__((noinline, flatten)) void watch_uncached(std::uintptr_t address, const void* code) {
    if (stacks::contains(address)) return watch_local<size_bytes, kind>(address);
    ++accesses_in_turn;
    the_turn_log.add({address, size_bytes, kind, code});
    if (is_write(kind)) latest_write = code;
    constexpr int shift = std::countr_zero(size_bytes);
    const page_shadow& cached = *shadow_cache[cache_slot_of(address)];
    if (cached.shift == shift && try_access<size_bytes, kind>(cached, shift, address, code)) return;
    watch_in_kernel<size_bytes, kind>(address, code);
}

// The usual cases call nothing, and so need no stack frame.
template <std::uint64_t size_bytes, access_kind kind>
__attribute__((always_inline)) inline void watch_plain(std::uintptr_t address) {
    if (current_mode == mode::device) [[likely]] {
        if (!is_write(kind) && (the_read_cache<size_bytes>.try_read(address) ||
                                the_repeated_reads.contains<size_bytes>(address))) [[likely]] {
            ++accesses_in_turn;
            return;
        }
        return watch_uncached<size_bytes, kind>(address, CUDASIM_CALLER);
    }
    page* const place = address_space::first_at(address);
    if (place == nullptr || current_mode != mode::host) return;
    const auto& epoch = is_write(kind) ? place->host_write_epoch : place->host_read_epoch;
    const bool is_checked = place->holds(address, size_bytes) && epoch == host_epoch;
    if (!is_checked || last_fault_epoch == host_epoch || place->set_words != nullptr)
        watch_on_host<size_bytes, kind>(*place, address, CUDASIM_CALLER, is_checked);
}

// --- Volatile ---

void watch_volatile(access made) {
    made.is_volatile = true;
    if (current_mode == mode::device && !stacks::contains(made.address)) {
        running_block->poll(made.address, is_write(made.kind));
        running_block->keep_step();
    }
    watch(made);
}

}  // namespace

void watch_texel(const access& read) {
    if (read.size_bytes == 4 && read.address % 4 == 0)
        return watch_uncached<4, access_kind::read>(read.address, read.code);
    watch_device_access(read);
}

#define CUDASIM_HOOKS(size)                                                                \
    __attribute__((flatten)) void __tsan_read##size(void* at) {                            \
        watch_plain<size, access_kind::read>(address_of(at));                              \
    }                                                                                      \
    __attribute__((flatten)) void __tsan_write##size(void* at) {                           \
        watch_plain<size, access_kind::write>(address_of(at));                             \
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
