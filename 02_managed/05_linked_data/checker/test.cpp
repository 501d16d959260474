#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("both sides can follow every pointer, and the totals are right") {
    require_right_results();
}

TEST_CASE("all of it is managed, and nothing is copied by hand") {
    require_allocations(lesson(), trace::memory_kind::managed, 0,
                        "Every level of the event belongs in managed memory.");
    require_no_copies(lesson(), "The structure can be used where it was built.");
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}
