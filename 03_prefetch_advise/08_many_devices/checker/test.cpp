#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

constexpr int device_count = 4;

void require_one_copy_each(const observation& seen, const std::string& advice) {
    require_kernel_work(seen, 2 * device_count * seen.size_bytes(),
                        device_count * seen.size_bytes());
    require_local_access(seen, 0, "Each GPU needs the table in its own memory.");
    for (int device = 0; device < device_count; ++device) {
        const traffic arrived =
            seen.moved().where([&](const movement& each) { return each.to == device; });
        require_at_most(arrived, seen.size_bytes() + page_bytes,
                        "GPU " + std::to_string(device) + " got the table more than once", advice);
    }
}

}  // namespace

TEST_CASE("the totals are right on all four GPUs") {
    require_right_results();
}

TEST_CASE("by hand, each GPU gets one copy, and nothing leaks") {
    require_one_copy_each(lesson(), "Keep each GPU's copy from one round to the next.");
    require_at_most(
        lesson().moved().where([](const movement& each) { return each.why != cause::copy; }), 0,
        "share_by_hand leaves the work to the driver",
        "Use cudaMalloc and cudaMemcpy in this function.");
    require_no_leaks(lesson());
}

TEST_CASE("with advice, each GPU gets one copy, and there is no copy call") {
    const observation& advised = observations().at(1);
    require_no_copies(advised, "In share_with_advice, let the driver make the copies.");
    require_one_copy_each(
        advised, partial_hints(advised) + "Without advice, a page is on one GPU at a time.");
}
