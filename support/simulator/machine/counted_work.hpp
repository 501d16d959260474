// How many instructions a host thread has run of the code that simcc compiled, be it host code or
// a kernel's. simcc/counting.cpp makes each basic block add to these counters.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>

namespace sim {

// All counts are in quarters, since an unrolled loop pays only part of its overhead in each round.
struct counted_work {
    static constexpr unsigned per_instruction = 4;
    static constexpr unsigned path_count = 10;

    // Neighbouring basic blocks add to different counters. So the lanes of a warp that take
    // different branches can be told from those that take the same.
    std::array<std::uint64_t, path_count> paths = {};

    // Of those instructions, the ones that need a scarcer unit.
    std::uint64_t doubles = 0;
    std::uint64_t specials = 0;  // roots, reciprocals, sines and conversions

    // In place of `= {}`, for which g++ starts a string instruction.
    void clear() {
        paths = {};
        doubles = specials = 0;
    }

    double instructions() const {
        return std::accumulate(paths.begin(), paths.end(), 0.0) / per_instruction;
    }
};

}  // namespace sim

// A launch leaves it as it found it, so between CUDA calls it counts host code alone.
extern constinit thread_local sim::counted_work cudasim_work;
