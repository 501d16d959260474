#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the totals are right") {
    require_right_results();
}

TEST_CASE("the table goes to the GPU once, and the host keeps it too") {
    const std::string advice =
        partial_hints(lesson()) + "Without ReadMostly, a page is in one place at a time.";
    require_at_most(lesson().moved().to_host(), 0, "the host had to fetch pages back", advice);
    require_no_copies(lesson(), "Let the driver make the second copy.");
    require_local_access(lesson(), 0,
                         "Every round reads the whole table, so the GPU needs a copy.");
    const std::uint64_t all_rounds_bytes = lesson().rounds * lesson().size_bytes();
    require_kernel_work(lesson(), 2 * all_rounds_bytes, all_rounds_bytes);
}

TEST_CASE("no write has to destroy a copy") {
    std::uint64_t destroyed_bytes = 0;
    std::string details;
    for (const trace::paging& each : lesson().all<trace::paging>()) {
        if (each.effect != trace::paging_effect::invalidate) continue;
        destroyed_bytes += each.size_bytes;
        details = lesson().line(each.site) + " destroyed copies of " +
                  lesson().name(each.allocation) + ".\n";
    }
    for (const trace::hint& each : lesson().all<trace::hint>()) {
        if (each.kind != trace::hint_kind::set_read_mostly ||
            each.target.allocation != lesson().array("totals"))
            continue;
        details += lesson().line(each.call.site) + " sets ReadMostly on " +
                   size_text(each.target.size_bytes) + " of `totals`, which every round writes.\n";
    }
    require(
        details.empty(),
        {"ReadMostly is on memory that gets written", "only the table has copies",
         size_text(destroyed_bytes) + " of copies destroyed",
         details + "A write to such a page faults, so keep this advice for what is only read."});
}
