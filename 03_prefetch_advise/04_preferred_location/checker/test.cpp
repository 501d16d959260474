#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the entries are right") {
    require_right_results();
}

TEST_CASE("the table stays put, and the kernel reads it there") {
    require_at_most(
        lesson().moved(), 0, "pages crossed the bus",
        partial_hints(lesson()) + "The kernel wants 256 bytes a round. Let it read them in place.");
    const std::uint64_t wanted_bytes = lesson().rounds * 64 * sizeof(float);
    require_kernel_work(lesson(), wanted_bytes, wanted_bytes);
}

TEST_CASE("the kernel takes no fault") {
    require_no_faults(lesson(), side::gpu, 0,
                      partial_hints(lesson()) + "Which advice maps pages for the GPU in advance?");
}

TEST_CASE("the table's preferred location is the host") {
    std::uint64_t at_home_bytes = 0;
    for (const trace::hint& each : lesson().all<trace::hint>()) {
        if (each.kind == trace::hint_kind::set_preferred_location && each.processor == trace::cpu)
            at_home_bytes += each.target.size_bytes;
    }
    require(
        at_home_bytes >= lesson().size_bytes(),
        {"nothing says where `table` belongs",
         "all " + size_text(lesson().size_bytes()) + " prefer the host", size_text(at_home_bytes),
         partial_hints(lesson()) +
             "AccessedBy promises a mapping, not a place. A page that the GPU touched first "
             "would\nbe created there, and the host would have to fetch it."});
}
