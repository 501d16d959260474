#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every row holds its own values, and what did not fit is counted") {
    require_right_results(
        "linux",
        {{"misaligned address",
          "start the values at a multiple of 8 bytes, whatever comes before them."},
         {"double free", "free each block once, however many rows share it."},
         {"out of bounds",
          "give each row room for its capacity, and let append write only to a slot below that."}});
}

TEST_CASE("the number of allocations does not depend on the rows") {
    require_no_more_allocations(lesson(), observations().at(1), "more rows take more allocations",
                                "as many for twice the rows", "Rows can share a block.");
    require_allocations(lesson(), trace::memory_kind::managed, 0,
                        "The host and the kernel follow the same pointers.");
}

TEST_CASE("the rows are packed") {
    // The driver's rows have room for 12 values on average, one has 500 more, and a view is 16
    // bytes.
    const std::uint64_t typical_bytes = lesson().size * (12 * 8 + 16) + 500 * 8;
    const std::uint64_t limit_bytes = typical_bytes + typical_bytes / 4;
    std::uint64_t total_bytes = 0;
    trace::allocation largest;
    for (const trace::allocation& each : lesson().all<trace::allocation>()) {
        total_bytes += each.size_bytes;
        if (each.size_bytes > largest.size_bytes) largest = each;
    }
    require(total_bytes <= limit_bytes,
            {"much of the memory is padding", "at most " + size_text(limit_bytes),
             size_text(total_bytes),
             lesson().name(largest.id) + " is allocated at " + lesson().line(largest.call.site) +
                 ". Pages move whole, padding and all. Give each row just its own capacity."});
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}
