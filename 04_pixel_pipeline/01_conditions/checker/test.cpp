#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

// The rest of the application is explicit, so whatever is managed is the student's.
bool is_table(std::uint32_t allocation) {
    return allocation != 0 &&
           lesson().facts->allocations.at(allocation).kind == trace::memory_kind::managed;
}

traffic table_traffic() {
    return lesson().moved().where([](const movement& each) { return is_table(each.allocation); });
}

std::uint64_t table_bytes() {
    std::uint64_t sum = 0;
    for (const auto& each : lesson().all<trace::allocation>()) {
        if (is_table(each.id)) sum += each.size_bytes;
    }
    return sum;
}

}  // namespace

TEST_CASE("the tables are managed, and the application finds the right tracks with them") {
    require_right_results();
}

TEST_CASE("they are filled with no cudaMemcpy") {
    observation own = lesson();
    std::erase_if(own.records, [](const trace::record& each) {
        const auto* copy = std::get_if<trace::copy>(&each);
        return copy != nullptr && !is_table(copy->destination.allocation);
    });
    require_no_copies(own, "The host can write to managed memory as to any other.");
}

TEST_CASE("they go to the GPU once, and never come back") {
    require_at_most(table_traffic().to_host(), 0, "the tables came back to the host",
                    partial_hints(lesson()) +
                        "Both sides only read them, so each can keep a copy from the start.");
    require_local_access(lesson(), 0, "Every event reads them, so the GPU should have a copy.");
}

TEST_CASE("they are there before the first kernel needs them") {
    require_no_faults(lesson(), side::gpu, 0,
                      partial_hints(lesson()) + "Prefetch the tables in share_conditions.");
}

TEST_CASE("filling them does not fault on every page") {
    std::uint64_t count = 0;
    trace::faults worst;
    for (const auto& each : lesson().all<trace::faults>()) {
        count += each.count;
        if (each.count > worst.count) worst = each;
    }
    // A fault usually brings at least a whole region.
    const std::uint64_t limit = 2 * table_bytes() / fault_region_bytes;
    require(count <= limit,
            {"the host faulted on page after page", "at most " + count_text(limit) + " faults",
             count_text(count),
             lesson().line(worst.site) + " took " + count_text(worst.count) + " on " +
                 lesson().name(worst.allocation) +
                 ".\nWrites to ReadMostly memory are slow. Is the advice given too early?"});
}

TEST_CASE("release_conditions frees them") {
    for (const observation& each : observations()) require_no_leaks(each);
}
