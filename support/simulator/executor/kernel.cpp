#include "simulator/executor/kernel.hpp"

#include <bit>
#include <set>

#include "simulator/executor/block.hpp"
#include "simulator/executor/races.hpp"
#include "simulator/executor/watchdog.hpp"
#include "simulator/machine/costs.hpp"
#include "simulator/watch/page_cache.hpp"

uint3 threadIdx;
uint3 blockIdx;
uint3 blockDim;
uint3 gridDim;
alignas(64) std::byte cudasim_arguments[cudasim::max_argument_bytes];

namespace sim {
namespace {

constexpr std::uint64_t dynamic_gap_bytes = 16 * page_bytes;
alignas(page_bytes) std::byte dynamic_shared_bytes[max_shared_bytes + 2 * dynamic_gap_bytes];

// Every extern __shared__ array starts at the same place. Each launch says where they end.
void size_dynamic_shared(const kernel_launch& launch) {
    static allocation& memory =
        the_machine().heap.adopt({.kind = memory_kind::shared,
                                  .size_bytes = max_shared_bytes,
                                  .name = "extern __shared__",
                                  .address = address_of(cudasim::dynamic_shared_memory()),
                                  .gap_bytes = dynamic_gap_bytes});
    memory.size_bytes = launch.shared_bytes;
    memory.site = launch.site;
    address_space::update_bounds(memory);
}

void run_blocks(const kernel_launch& launch) {
    const block_watchdog watchdog;
    the_block.begin_launch(launch);
    const mode_scope watched(mode::device);
    for (unsigned z = 0; z < launch.grid.z; ++z) {
        for (unsigned y = 0; y < launch.grid.y; ++y) {
            for (unsigned x = 0; x < launch.grid.x; ++x) {
                blockIdx = {x, y, z};
                blocks_started.store(blocks_started + 1, std::memory_order_relaxed);
                if (!the_block.run()) return;
            }
        }
    }
}

// The first byte that was changed, going round the page from about `start`.
std::optional<std::uint64_t> changed_byte(const footprint& used, std::uint64_t start) {
    const int turn = static_cast<int>(start % 64);
    for (std::size_t i = 0; i < byte_set::word_count; ++i) {
        const std::size_t word = (start / 64 + i) % byte_set::word_count;
        const std::uint64_t bytes = used.written.words[word] | used.updated.words[word];
        if (bytes != 0) return word * 64 + (std::countr_zero(std::rotr(bytes, turn)) + turn) % 64;
    }
    return std::nullopt;
}

// The race checker's stamps already say who wrote what, so this costs an access nothing.
std::uint32_t count_writers(const operation& work) {
    // The same place in every page would belong to the same thread of a grid-stride loop.
    constexpr std::uint64_t step_bytes = 397 * sizeof(float);
    std::set<stamp> writers;
    std::uint64_t start = 0;
    for (const std::unique_ptr<footprint>& used : work.footprints()) {
        if (used->written_by == nullptr) continue;
        // Stamps run out only in a very large launch, which gets the benefit of the doubt.
        if (used->writers == nullptr) return trace::max_counted_writers;
        if (const auto offset = changed_byte(*used, start += step_bytes)) {
            writers.insert(used->writers->at(*offset) >> 1);
        }
        if (writers.size() == trace::max_counted_writers) break;
    }
    return writers.size();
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
    size_dynamic_shared(launch);
    the_races.begin_launch();
    run_blocks(launch);
    clear_page_caches();
    running = {};

    const std::uint32_t writers = count_writers(work);
    const operation::traffic used = work.settle_accesses(true);
    const double thread_count = count_of(launch.grid) * count_of(launch.block);
    trace::call call =
        work.finish(engine::compute,
                    costs::kernel_ns(computer.settings.platform, thread_count, used.local_bytes) +
                        costs::transfer_ns(used.remote_bytes));
    call.start_ns += upload_ns;
    computer.recorder.write(trace::kernel{call,
                                          launch.name,
                                          target.device,
                                          {launch.grid.x, launch.grid.y, launch.grid.z},
                                          {launch.block.x, launch.block.y, launch.block.z},
                                          writers});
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
    found.facts.push_back(text("The kernel was launched at ", where(running.launch->site), "."));
    diagnose(found);
}

void abort_kernel(cudaError_t error) {
    the_machine().kernel_error = error;
    the_block.abandon();
}

}  // namespace sim

void* cudasim::dynamic_shared_memory() noexcept {
    return sim::dynamic_shared_bytes + sim::dynamic_gap_bytes;
}
