#include "simulator/executor/kernel.hpp"

#include "simulator/executor/block.hpp"
#include "simulator/executor/checks.hpp"
#include "simulator/executor/replay.hpp"
#include "simulator/executor/verdicts.hpp"

uint3 threadIdx;
uint3 blockIdx;
uint3 blockDim;
uint3 gridDim;
alignas(64) std::byte cudasim_arguments[cudasim::max_argument_bytes];

namespace sim {
namespace {

std::string index_text(uint3 index, dim3 size) {
    const std::string x = std::to_string(index.x);
    if (size.z > 1) return text("(", x, ", ", index.y, ", ", index.z, ")");
    return size.y > 1 ? text("(", x, ", ", index.y, ")") : x;
}

}  // namespace

void diagnose_device_function_on_host() {
    const machine_access locked;
    diagnose({"device_function_on_host",
              the_machine().sites.here(),
              {"Host code calls a function that only a kernel's threads can."},
              "call it from a kernel."});
}

std::string current_thread_name() {
    return text("Thread ", index_text(threadIdx, blockDim), " of block ",
                index_text(blockIdx, gridDim), " of kernel ", running.launch->name);
}

std::string thread_name(unsigned thread) {
    return "Thread " + index_text(index_in(blockDim, thread), blockDim);
}

std::string thread_name(unsigned thread, std::uint64_t block) {
    return text(thread_name(thread), " of block ", index_text(index_in(gridDim, block), gridDim));
}

std::string launch_fact() {
    return text("The kernel was launched at ", where(running.launch->site), ".");
}

site_id current_device_site() {
    return the_machine().sites.here(running.launch->site);
}

void diagnose_in_kernel(mistake found) {
    current_mode = mode::simulator;
    if (replay* const again = running.checks->replaying) again->fail(found);
    blame_race();
    // Where a barrier is missing, an early read is that same mistake.
    if (found.cause != std::string_view("missing_barrier")) note_held_unset_read();
    found.facts.push_back(launch_fact());
    diagnose(found);
}

void note_in_kernel(mistake found) {
    if (running.checks->replaying != nullptr) return;
    running.has_notes = true;
    found.facts.push_back(launch_fact());
    note(found);
}

void note_held_unset_read() {
    if (const auto held = std::exchange(running.checks->unset_read, {})) note_in_kernel(*held);
}

void abort_kernel(cudaError_t error) {
    the_machine().kernel_error = error;
    running_block->abandon();
}

}  // namespace sim
