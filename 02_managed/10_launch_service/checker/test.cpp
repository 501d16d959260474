#include <set>

#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

// What the simulator's occupancy calculation gives for a kernel as light as this one.
constexpr std::uint32_t best_block_size = 1024;

// The driver's own cudaFree waits for the whole GPU too.
bool is_students(const observation& seen, const trace::call& call) {
    return seen.line(call.site).starts_with("launch_service.cu");
}

}  // namespace

TEST_CASE("four threads get the right results, with a GPU and without") {
    require_right_results(
        "linux",
        {{"kernel uses host memory", "when `has_gpu` is false, do the work on the CPU."},
         {"invalid configuration", "a batch may be empty, and a grid may not."},
         {"missing wait", "launch on the worker, and wait there before the future is ready."}});
}

TEST_CASE("the GPU does the work, in blocks chosen by occupancy") {
    require_kernel_work(lesson(), lesson().size_bytes(), lesson().size_bytes());
    for (const trace::kernel& each : lesson().all<trace::kernel>()) {
        const std::string launch = "The launch is at " + lesson().line(each.call.site) + ". ";
        require(each.block[0] == best_block_size,
                {"the block size is not the one that CUDA suggests",
                 count_text(best_block_size) + " threads, on the simulated GPU",
                 count_text(each.block[0]), launch + "Ask cudaOccupancyMaxPotentialBlockSize."});
        const std::uint32_t most_blocks = lesson().size / best_block_size + 1;
        require(each.grid[0] <= most_blocks,
                {"the grid does not follow the batch",
                 "at most " + count_text(most_blocks) + " blocks", count_text(each.grid[0]),
                 launch + "The grid that CUDA suggests fills the GPU, whatever the batch's size."});
    }
}

TEST_CASE("a worker waits only for its own stream") {
    for (const trace::order& each : lesson().all<trace::order>()) {
        require(each.kind != trace::order_kind::host_waits_for_device ||
                    !is_students(lesson(), each.call),
                {"a worker waits for every other worker's kernels", "a wait for one stream",
                 "a wait for the whole GPU",
                 "It is at " + lesson().line(each.call.site) + ". Give each worker a stream."});
    }
    require_no_leaks(lesson());
}

TEST_CASE("each batch goes back to the host") {
    // Destroying a stream gives back what was attached to it.
    std::set<std::uint32_t> destroyed;
    for (const trace::handle& each : lesson().all<trace::handle>()) {
        if (each.kind == trace::handle_kind::stream && each.is_destroyed) destroyed.insert(each.id);
    }
    std::map<std::uint32_t, trace::hint> last;
    for (const trace::hint& each : lesson().all<trace::hint>()) {
        if (each.kind >= trace::hint_kind::attach_global) last[each.target.allocation] = each;
    }
    for (const auto& [allocation, each] : last) {
        const bool is_single = each.kind == trace::hint_kind::attach_single;
        require(
            each.kind == trace::hint_kind::attach_host ||
                (is_single && destroyed.contains(each.call.stream)),
            {lesson().name(allocation) + " is not given back",
             "attached to the host once the future is ready",
             is_single ? "attached to the worker's stream" : "attached to every stream",
             "The last attachment is at " + lesson().line(each.call.site) +
                 ". On WSL, the worker's next kernel would lock the caller out of its results."});
    }
}

TEST_CASE("it all works on WSL too") {
    require_right_results(
        "wsl",
        {{"not attached", "attach the batch to the stream that the kernel is launched in."}});
    require_attachments_awaited(observations("wsl").at(0));
}
