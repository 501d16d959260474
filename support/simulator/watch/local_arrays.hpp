// The fences around a kernel's local arrays, which include/cudasim/guards.h puts up.
//
// They need no table: each word of a fence holds a value made from its own address, so an access to
// the stack has only to look at what is there.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

#include "simulator/machine/mode.hpp"

namespace sim {

// Changes with each launch.
inline constinit std::atomic<std::uint32_t> guard_generation = 0;

inline std::uint32_t fence_word_for(std::uintptr_t address) {
    return static_cast<std::uint32_t>(address) ^ 0x9e3779b9;
}

// Returns if the program's own data only looked like a fence.
void diagnose_if_fence(std::uintptr_t word, access made);

// For a kernel's access to its own stack.
inline void check_local_access(const access& made) {
    for (std::uintptr_t word = made.address & ~std::uintptr_t{3};
         word < made.address + made.size_bytes; word += 4) {
        std::uint32_t value = 0;
        std::memcpy(&value, reinterpret_cast<const void*>(word), sizeof value);
        if (value == fence_word_for(word)) [[unlikely]]
            diagnose_if_fence(word, made);
    }
}

}  // namespace sim
