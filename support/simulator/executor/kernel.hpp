// A launch, and what the code that its threads call can know of it. kernel_run.hpp runs it.
#pragma once

#include <cudasim/launch.h>

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "simulator/executor/effort.hpp"
#include "simulator/machine/diagnosis.hpp"
#include "simulator/machine/operation.hpp"

// The program sees these as constants. Only one kernel runs at a time, so they can be globals.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern uint3 blockDim;
extern uint3 gridDim;
extern std::byte cudasim_arguments[cudasim::max_argument_bytes];

namespace sim {

// Complete in itself, so that a graph can keep it.
struct kernel_launch {
    std::string name;
    dim3 grid;
    dim3 block;
    std::uint64_t shared_bytes;
    void (*run_thread)();
    std::vector<std::byte> arguments;
    site_id site;
    unsigned block_size_limit;
    std::optional<std::uint64_t> shared_limit_bytes;  // if cudaFuncSetAttribute has set one
    bool is_cooperative;

    // They differ from `site` and 0 if a kernel has launched it.
    site_id host_site;
    unsigned generation = 0;

    std::string instance = {};  // as in the trace
};

// For a launch that is never to be suspended.
inline constexpr std::uint64_t endless_patience = ~0ULL;

inline std::uint64_t count_of(dim3 size) {
    return std::uint64_t{size.x} * size.y * size.z;
}

// Of the block or thread with this number, counting along x first.
inline uint3 index_in(dim3 size, std::uint64_t number) {
    return {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
            static_cast<unsigned>(number / size.x / size.y)};
}

// --- For code that is called from a thread of the running kernel ---

struct launch_checks;
class launch_meter;

struct running_kernel {
    const kernel_launch* launch = nullptr;
    operation* work = nullptr;
    launch_checks* checks = nullptr;
    launch_meter* meter = nullptr;
    launch_effort effort = {};

    // False once a thread has done anything but use memory and meet other threads, such as print.
    // Then the launch cannot stand in for a later one; see precedents.hpp.
    bool is_repeatable = true;
    bool has_notes = false;
};
inline constinit running_kernel running;

// Counts blocks over the whole run. The watchdog looks at it for signs of life.
inline constinit std::atomic<std::uint64_t> blocks_ended = 0;

// nvcc refuses host code that calls a device function. The host compiler cannot tell.
[[noreturn]] void diagnose_device_function_on_host();
inline void require_device_code() {
    if (current_mode != mode::device) diagnose_device_function_on_host();
}

// "Thread 5 of block (1, 2) of kernel fill"
std::string current_thread_name();

// "Thread 5" and "Thread 5 of block (1, 2)", from their numbers.
std::string thread_name(unsigned thread);
std::string thread_name(unsigned thread, std::uint64_t block);

// "The kernel was launched at fill.cu:20."
std::string launch_fact();

// The line that the running thread has reached.
site_id current_device_site();

// These add where the kernel was launched.
[[noreturn]] void diagnose_in_kernel(mistake found);
void note_in_kernel(mistake found);

// The one that launch_checks has kept back, if any.
void note_held_unset_read();

// Ends the kernel as a failed assertion does: later CUDA calls return `error`.
[[noreturn]] void abort_kernel(cudaError_t error);

}  // namespace sim
