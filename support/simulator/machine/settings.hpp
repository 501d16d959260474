// The machine that is simulated, as the SIM_ environment variables choose it.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

#include "simulator/cards/card.hpp"

namespace sim {

// How managed memory reaches a kernel.
enum class migration {
    on_fault,   // page by page, while the host may work too
    at_launch,  // all of it, and the host must keep off until it has waited
    never,      // both sides share one memory, though the host must still keep off
};

struct platform {
    const char* name;
    int major;
    int minor;
    migration moves;
    bool kernels_use_pageable;
    bool is_coherent = false;  // the host can use a GPU's memory in place, as well as the reverse
    const char* usual_card = "h100";

    bool has_concurrent_access() const { return moves == migration::on_fault; }
};

// Makes the `nth` call of `function` return `error`.
struct injected_failure {
    std::string function;
    std::uint64_t nth;
    cudaError_t error;
};

struct settings {
    sim::platform platform;
    sim::card card;
    int device_count;
    std::uint64_t device_bytes;  // of each device
    std::uint64_t host_bytes;    // what all allocations together may take
    std::uint64_t block_limit_s;
    std::uint64_t program_limit_s;  // 0 for none
    bool dirties_new_memory;
    bool reverses_threads;
    bool skips_repeats;
    std::vector<injected_failure> failures;
    std::string trace_path;
    std::string counts_path;
    std::string script_path;

    int multiprocessor_count = static_cast<int>(card["multiprocessors"]);
    int threads_per_multiprocessor = static_cast<int>(card["threads_per_multiprocessor"]);
    int blocks_per_multiprocessor = static_cast<int>(card["blocks_per_multiprocessor"]);

    // How many blocks one multiprocessor holds at once. Registers never limit it, since the
    // simulator cannot know how many a kernel needs.
    int resident_blocks(std::uint64_t block_size, std::uint64_t shared_bytes) const;
};

// Throws std::runtime_error, which names the variable and what it accepts.
settings read_settings();

// What is the same on every platform.
inline constexpr unsigned warp_size = 32;
inline constexpr unsigned max_block_size = 1024;
inline constexpr unsigned max_block_depth = 64;
inline constexpr unsigned max_grid_width = 0x7fffffff;
inline constexpr unsigned max_grid_height = 65535;
inline constexpr std::uint64_t usual_shared_bytes = 48 << 10;
inline constexpr std::uint64_t max_shared_bytes = 96 << 10;
inline constexpr std::uint64_t usual_stack_bytes = 1024;
inline constexpr std::uint64_t usual_heap_bytes = 8 << 20;
inline constexpr int max_texture_width = 131072;
inline constexpr int max_texture_height = 65536;
inline constexpr int max_texture_side_3d = 16384;

}  // namespace sim
