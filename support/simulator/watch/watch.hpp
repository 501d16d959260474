// Every load and store of a simulated program comes through here, before it happens.
#pragma once

#include "simulator/executor/races.hpp"
#include "simulator/executor/stacks.hpp"
#include "simulator/machine/address_space.hpp"

namespace sim {

// The full checks, for any size. Each returns only if the access is allowed.
void check_host_access(const access& made);
void check_device_access(const access& made);

// For a store that the API makes on the host's behalf, with the machine's lock held.
void check_host_access_locked(const access& made);

// In a form that lets watch_plain leave by a jump and so keep no stack frame.
void check_host_access(std::uintptr_t address, std::uint64_t size_bytes, access_kind kind,
                       const void* code);
void check_aligned_device_access(std::uintptr_t address, std::uint64_t size_bytes, access_kind kind,
                                 const void* code);

inline void watch(const access& made) {
    if (current_mode == mode::host) {
        check_host_access(made);
    } else if (current_mode == mode::device && !stacks::contains(made.address)) {
        check_device_access(made);
    }
}

// For a plain load or store of 1 to 16 bytes that its type says is aligned. The speed of
// everything depends on this: it deals with a page that is already in use, and passes on the rest.
template <std::uint64_t size_bytes, access_kind kind>
__attribute__((always_inline)) inline void watch_plain(std::uintptr_t address, const void* code) {
    constexpr bool writes = kind == access_kind::write;
    if (current_mode == mode::device) {
        if (stacks::contains(address)) return;
        const page* place = address_space::first_at(address);
        footprint* used = place != nullptr ? place->current : nullptr;
        if (used != nullptr && address % size_bytes == 0 && place->holds(address, size_bytes)) {
            const std::size_t word = address % page_bytes / 64;
            const std::uint64_t bytes = ((1ULL << size_bytes) - 1) << address % 64;
            if constexpr (writes) {
                if (the_races.try_stamp(*used, address, size_bytes)) {
                    used->written.words[word] |= bytes;
                    return;
                }
            } else if (used->read_by != nullptr && !used->has_changed(word, bytes)) {
                used->read.words[word] |= bytes;
                return;
            }
        }
        check_aligned_device_access(address, size_bytes, kind, code);
    } else if (current_mode == mode::host) {
        const page* place = address_space::first_at(address);
        if (place == nullptr) return;
        const auto& epoch = writes ? place->host_write_epoch : place->host_read_epoch;
        if (place->holds(address, size_bytes) &&
            epoch.load(std::memory_order_relaxed) == host_epoch.load(std::memory_order_relaxed)) {
            return;
        }
        check_host_access(address, size_bytes, kind, code);
    }
}

}  // namespace sim
