#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the results are right") {
    require_right_results();
}

TEST_CASE("there are no copy calls") {
    require_no_copies(lesson(), "A kernel can use managed memory through the host's own pointer.");
}

TEST_CASE("a kernel scales the one managed array") {
    const std::uint64_t size_bytes = lesson().size_bytes();
    require_kernel_work(lesson(), size_bytes, size_bytes);
    require_allocations(lesson(), trace::memory_kind::managed, size_bytes,
                        "Only managed memory moves by itself.");
    require_local_access(lesson(), size_bytes, "Let the pages follow the kernel.");
    require_at_most(lesson().moved().to_gpu(), size_bytes * 3 / 2,
                    "the values made more than one trip", "One array is enough.");
    for (const trace::faults& each : lesson().all<trace::faults>()) {
        const std::string line = lesson().line(each.site);
        require(each.processor != trace::cpu || line.starts_with("driver.") ||
                    lesson().allocated_bytes(each.allocation) < size_bytes,
                {"your host code touches the values", "only the checker and the kernel do",
                 "the host faults on " + lesson().name(each.allocation) + " at " + line,
                 "Make the caller's array managed, and hand it straight to the kernel."});
    }
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
