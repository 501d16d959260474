#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

void require_no_throttling(const observation& seen) {
    std::uint64_t wait_count = 0;
    std::uint64_t waited_ns = 0;
    std::uint32_t array = 0;
    for (const trace::driver_event& each : seen.all<trace::driver_event>()) {
        if (each.kind != trace::driver_event_kind::throttling) continue;
        ++wait_count;
        waited_ns += each.end_ns - each.time_ns;
        array = each.allocation;
    }
    require(wait_count == 0,
            {"the driver throttled " + seen.name(array), "nobody is made to wait",
             counted(wait_count, "wait") + ", taking " + count_text(waited_ns / 1000) + " of " +
                 count_text(seen.modelled_ns / 1000) + " us (modelled)",
             seen.moved().by(cause::fault).describe() +
                 "Both sides keep writing to one page, and it can be in only one place."});
}

}  // namespace

TEST_CASE("the spectrum is right") {
    require_right_results();
}

TEST_CASE("the driver throttles nobody") {
    require_no_throttling(lesson());
    require_no_throttling(observations().at(1));
}

TEST_CASE("the traffic is the same for 48 batches as for 24") {
    require_no_growth(lesson().moved(), observations().at(1).moved(),
                      "data crosses the bus for every batch",
                      "Must either side see the other's counts before the end?");
}

TEST_CASE("kernels count the GPU's batches, in the GPU's memory") {
    require_kernel_work(lesson(), lesson().rounds / 2 * lesson().size_bytes(), 0);
    require_local_access(lesson(), 0,
                         "That stops the thrashing, but now every hit crosses the bus.\nMust "
                         "either side see the other's counts before the end?");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
