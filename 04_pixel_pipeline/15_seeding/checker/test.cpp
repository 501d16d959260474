#include <algorithm>

#include "workbook/grading/grading.hpp"

using namespace grading;

constexpr std::uint64_t counts_bytes = 256;

// The driver's first `seeds` has room for twice the answer.
static std::uint64_t answer_bytes() {
    for (const auto& [id, each] : lesson().facts->allocations) {
        if (each.name == "seeds" && each.kind == trace::memory_kind::pinned)
            return each.size_bytes / 2;
    }
    return 0;
}

TEST_CASE("the seeds are right") {
    require_right_results();
}

TEST_CASE("many threads of the GPU bin the points, and search them") {
    require_at_most(
        lesson().moved().to_gpu(), counts_bytes, "data was uploaded",
        "The points are on the GPU already. Bin them there, and clear with cudaMemset.");
    // Only the search takes so many steps. A scan or a packing by one thread does not.
    require_kernel_work(lesson(), 4 * 16 * lesson().size, answer_bytes(),
                        {.from_steps = 100'000, .is_regular = false});
    const auto reads_points = [points = lesson().array("points")](const trace::kernel& launch) {
        return std::ranges::count(lesson().usage_of(launch), points, &trace::usage::allocation) > 0;
    };
    require_shared_work(
        lesson(), {.is_regular = false, .needs_many_blocks = false, .applies_to = reads_points});
}

TEST_CASE("only the seeds return") {
    require_at_most(lesson().moved().to_host(), answer_bytes() + counts_bytes,
                    "more than the seeds came back",
                    "Pack the seeds in device memory. Fetch their count, and then just that many.");
    // No trial has so many seeds that the upper bytes of their count matter.
    for (const trace::copy& each : lesson().all<trace::copy>()) {
        require(each.size_bytes % sizeof(std::uint32_t) == 0,
                {"a copy takes only part of a number", "a multiple of 4 bytes",
                 bytes_text(each.size_bytes),
                 "It is at " + lesson().line(each.call.site) + ". Is its size in bytes?"});
    }
    // A kernel may write the answer straight into `seeds`, but may not work across the bus.
    if (lesson().remote_bytes() > answer_bytes() + counts_bytes)
        require_local_access(lesson(), 0, "Keep the bins in device memory.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
