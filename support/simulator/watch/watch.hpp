// Every load and store of a simulated program comes through here, before it happens.
#pragma once

#include "simulator/executor/effort.hpp"
#include "simulator/executor/requests.hpp"
#include "simulator/executor/stacks.hpp"
#include "simulator/machine/address_space.hpp"
#include "simulator/watch/local_arrays.hpp"

// In a hook: the code that made the access.
#define CUDASIM_CALLER __builtin_return_address(0)

namespace sim {

// How much of a static variable's guard is read, to see whether it has been initialised.
#if defined(__aarch64__)
inline constexpr std::size_t static_guard_bytes = 8;
#else
inline constexpr std::size_t static_guard_bytes = 1;
#endif

// The full checks, for any size. Each returns only if the access is allowed.
void check_host_access(const access& made);
void check_device_access(const access& made);

// For a kernel's read that is allowed, and for any access of the host's. Both note a read of unset
// memory, and the second marks what is written as set.
void check_kernel_read(const access& read);
void track_host_access(const access& made);

// For a kernel's access to CUDA's memory.
[[noreturn]] void diagnose_misaligned(const access& made);

// The code that got these bytes from malloc or new, if that was recent enough to be remembered.
const void* allocator_of_host_memory(std::uintptr_t address);

// For a store that the API makes on the host's behalf, with the machine's lock held.
void check_host_access_locked(const access& made);

// For the trace's `touch` records. The first needs the machine's lock held, and the second free.
void note_host_fault(const allocation& memory);
void note_host_touch(const allocation& memory, const void* code, bool writes);

// No touch need be noted unless this equals host_epoch.
inline constinit std::atomic<std::uint64_t> last_fault_epoch = 0;

inline void watch_device_access(const access& made) {
    accesses_in_turn += (made.size_bytes + 15) / 16;  // a GPU moves 16 bytes at most at once
    the_turn_log.add(made);
    if (is_write(made.kind)) latest_write = made.code;
    check_device_access(made);
}

// The same for a read of a texture, which takes the hooks' short way if it can.
void watch_texel(const access& read);

inline void watch(const access& made) {
    if (current_mode == mode::host) {
        check_host_access(made);
        track_host_access(made);
    } else if (current_mode == mode::device && !stacks::contains(made.address)) {
        watch_device_access(made);
    } else if (current_mode == mode::device) {
        check_local_access(made);
    }
}

}  // namespace sim
