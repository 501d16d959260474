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

TEST_CASE("the points are binned on the GPU") {
    require_at_most(
        lesson().moved().to_gpu(), counts_bytes, "data was uploaded",
        "The points are on the GPU already. Bin them there, and clear with cudaMemset.");
    require_kernel_work(lesson(), 4 * 16 * lesson().size, answer_bytes());
}

TEST_CASE("only the seeds return") {
    require_at_most(lesson().moved().to_host(), answer_bytes() + counts_bytes,
                    "more than the seeds came back",
                    "Pack the seeds in device memory. Fetch their count, and then just that many.");
    std::uint64_t remote_bytes = 0;
    for (const trace::usage& each : lesson().all<trace::usage>()) remote_bytes += each.remote_bytes;
    // A kernel may write the answer straight into `seeds`, but may not work across the bus.
    if (remote_bytes > answer_bytes() + counts_bytes)
        require_local_access(lesson(), 0, "Keep the bins in device memory.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
