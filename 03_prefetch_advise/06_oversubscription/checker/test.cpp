#include <algorithm>

#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the particles are right") {
    require_right_results();
}

TEST_CASE("kernels advance them, in the GPU's memory") {
    const std::uint64_t both_fields_bytes = 2 * lesson().size_bytes() * lesson().rounds;
    require_kernel_work(lesson(), both_fields_bytes, both_fields_bytes);
    require_local_access(lesson(), 0, "Here, let the pages visit the GPU, and choose when.");
}

TEST_CASE("each page goes to the GPU once in a step") {
    const std::uint64_t array_bytes = lesson().allocated_bytes(lesson().array("particles"));
    std::uint64_t widest_bytes = 0;
    for (const trace::usage& each : lesson().all<trace::usage>()) {
        if (each.during != 0) widest_bytes = std::max(widest_bytes, each.pages_read * page_bytes);
    }
    // The sixteenth is for pages at the seam between two chunks.
    require_at_most(
        lesson().moved().to_gpu(), lesson().rounds * array_bytes * 17 / 16,
        "pages are evicted while they are still needed",
        "That is " + count_text(lesson().rounds) + " steps over " + size_text(array_bytes) +
            ", on a GPU that holds 8 MiB. The largest launch covered " + size_text(widest_bytes) +
            ".\nWhat is in use must fit with room to spare, since whole 2 MiB blocks are evicted.");
}
