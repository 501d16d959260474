// The functions that -fsanitize=thread makes the compiler call. We supply them in place of the
// sanitizer's library. The address sanitizer's would not do: it skips the store in `p[i] *= 2`,
// having just checked the load.

#include "simulator/executor/block.hpp"
#include "simulator/watch/watch.hpp"

using sim::access_kind;
using sim::address_of;

namespace {

// Code that uses volatile expects other threads to act meanwhile. Taking turns at each such access
// ends a spin, and keeps a warp in step, as reductions written for older GPUs assume.
void watch_volatile(const sim::access& made) {
    if (sim::current_mode == sim::mode::device && !sim::stacks::contains(made.address)) {
        sim::the_block.give_way();
    }
    sim::watch(made);
}

}  // namespace

#define CUDASIM_CALLER __builtin_return_address(0)

#define CUDASIM_HOOKS(size)                                                                \
    void __tsan_read##size(void* at) {                                                     \
        sim::watch_plain<size, access_kind::read>(address_of(at), CUDASIM_CALLER);         \
    }                                                                                      \
    void __tsan_write##size(void* at) {                                                    \
        sim::watch_plain<size, access_kind::write>(address_of(at), CUDASIM_CALLER);        \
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
    sim::watch({address_of(at), size_bytes, access_kind::read, CUDASIM_CALLER});
}

void __tsan_write_range(void* at, std::size_t size_bytes) {
    sim::watch({address_of(at), size_bytes, access_kind::write, CUDASIM_CALLER});
}

void __tsan_vptr_update(void** at, void* /*table*/) {
    sim::watch({address_of(at), sizeof *at, access_kind::write, CUDASIM_CALLER});
}

}  // extern "C"
