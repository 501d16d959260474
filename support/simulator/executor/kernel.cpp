#include "simulator/executor/kernel.hpp"

#include "simulator/executor/block.hpp"
#include "simulator/executor/page_cache.hpp"
#include "simulator/executor/races.hpp"
#include "simulator/executor/shared_memory.hpp"
#include "simulator/executor/watchdog.hpp"
#include "simulator/executor/writers.hpp"
#include "simulator/machine/costs.hpp"

uint3 threadIdx;
uint3 blockIdx;
uint3 blockDim;
uint3 gridDim;
alignas(64) std::byte cudasim_arguments[cudasim::max_argument_bytes];

namespace sim {
namespace {

void run_blocks(const kernel_launch& launch) {
    const block_watchdog watchdog;
    the_block.begin_launch(launch);
    const mode_scope watched(mode::device);
    for (unsigned z = 0; z < launch.grid.z; ++z) {
        for (unsigned y = 0; y < launch.grid.y; ++y) {
            for (unsigned x = 0; x < launch.grid.x; ++x) {
                blockIdx = {x, y, z};
                blocks_started.store(blocks_started + 1, std::memory_order_relaxed);
                const bool has_ended = the_block.run();
                shared_memory::end_block();
                if (!has_ended) return;
            }
        }
    }
}

double count_of(dim3 size) {
    return 1.0 * size.x * size.y * size.z;
}

std::string index_text(uint3 index, dim3 size) {
    const std::string x = std::to_string(index.x);
    if (size.z > 1) return text("(", x, ", ", index.y, ", ", index.z, ")");
    return size.y > 1 ? text("(", x, ", ", index.y, ")") : x;
}

}  // namespace

void run_kernel(const kernel_launch& launch, stream& target) {
    machine& computer = the_machine();
    if (computer.kernel_error != cudaSuccess) return;
    operation work(target, launch.site, "kernel " + launch.name);
    target.last_kernel = work.identity();
    computer.pager.before_launch(target, work.bill());
    // That happens before the kernel starts, so no profiler counts it as the kernel's time.
    const std::uint64_t upload_ns = work.bill().cost_ns;

    running = {&launch, &work};
    std::ranges::copy(launch.arguments, cudasim_arguments);
    gridDim = launch.grid;
    blockDim = launch.block;
    shared_memory::begin_launch(launch);
    the_races.begin_launch();
    run_blocks(launch);
    clear_page_caches();
    shared_memory::note_unset_read();
    const launch_effort effort = std::exchange(running, {}).effort;

    const std::uint32_t writers = sample_writers(work);
    record_block_writers(work);
    const operation::traffic used = work.settle_accesses(true);
    const double thread_count = count_of(launch.grid) * count_of(launch.block);
    trace::call call =
        work.finish(engine::compute,
                    costs::kernel_ns(computer.settings.platform, thread_count, used.local_bytes) +
                        costs::transfer_ns(used.remote_bytes));
    call.start_ns += upload_ns;
    computer.recorder.write(trace::kernel{
        call,
        launch.name,
        target.device,
        {launch.grid.x, launch.grid.y, launch.grid.z},
        {launch.block.x, launch.block.y, launch.block.z},
        writers,
        the_races.shared_writer_count(),
        {effort.accesses, effort.steps, effort.block_steps, effort.lone_accesses,
         effort.lone_accesses != 0 ? computer.sites.at(effort.lone_code, launch.site) : 0}});
}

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

site_id current_device_site() {
    return the_machine().sites.here(running.launch->site);
}

void diagnose_in_kernel(mistake found) {
    current_mode = mode::simulator;
    // Where a barrier is missing, an early read is that same mistake.
    if (found.cause != std::string_view("missing_barrier")) shared_memory::note_unset_read();
    found.facts.push_back(text("The kernel was launched at ", where(running.launch->site), "."));
    diagnose(found);
}

void abort_kernel(cudaError_t error) {
    the_machine().kernel_error = error;
    the_block.abandon();
}

}  // namespace sim
