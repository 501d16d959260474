#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the values and the counter are right") {
    require_right_results();
}

TEST_CASE("the traffic is the same for 8 rounds as for 4") {
    require_no_growth(
        lesson().moved(), observations().at(1).moved(), "pages cross the bus in every round",
        "A fault moves the whole 64 KiB around it, and small allocations are packed side by side.");
}

TEST_CASE("kernels update managed values, in the GPU's memory") {
    const std::uint64_t all_rounds_bytes = lesson().rounds * lesson().size_bytes();
    require_kernel_work(lesson(), all_rounds_bytes, all_rounds_bytes);
    require_local_access(lesson(), lesson().size_bytes(),
                         "Move the counter, and leave the values managed.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
