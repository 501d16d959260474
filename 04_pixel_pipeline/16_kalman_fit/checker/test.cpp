#include "workbook/grading/grading.hpp"

using namespace grading;

constexpr std::uint64_t hit_set_bytes = 64;
constexpr std::uint64_t state_bytes = 240;

TEST_CASE("both filters give honest pulls, and the serial filter's states") {
    require_right_results();
}

TEST_CASE("one of the kernels gives each track a block") {
    bool is_launched = false;
    bool is_shared_out = false;
    for (const trace::kernel& each : lesson().all<trace::kernel>()) {
        if (each.grid[0] != std::uint32_t(lesson().size) || each.block[0] < 25) continue;
        is_launched = true;
        is_shared_out |= each.shared_writers > 1;
    }
    require(is_launched, {"no kernel has a block for each track",
                          count_text(lesson().size) + " blocks of 25 threads", "no such launch",
                          "Fill `by_block` with filter_per_block."});
    require(
        is_shared_out,
        {"one thread does its block's work", "many threads write to shared memory", "at most 1",
         "In carry_covariance, let each thread work out the element at its own row and column."});
    require_kernel_work(lesson(), 2 * hit_set_bytes * lesson().size,
                        2 * state_bytes * lesson().size);
}

TEST_CASE("the hits are uploaded once") {
    // The half allows for the whole pages in which managed memory moves.
    require_at_most(lesson().moved().to_gpu(), hit_set_bytes * lesson().size * 3 / 2,
                    "the hits crossed more than once",
                    "Neither kernel changes them, so both can read the same copy.");
    require_local_access(lesson(), 0, "Then each kernel fetches the hits for itself.");
    require_at_most(lesson().moved().to_host(), 0, "data returned to the host",
                    "The states stay on the GPU.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
