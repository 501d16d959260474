#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every track follows its helix, in few steps") {
    require_right_results();
}

TEST_CASE("the geometry moves once") {
    // Room for one copy of 138 KiB in whole fault regions, and not for two.
    require_at_most(lesson().moved().to_gpu(), 4 * fault_region_bytes,
                    "the geometry crossed more than once",
                    "It is the same for every batch, so one copy on the GPU serves them all.");
    require_local_access(lesson(), 0,
                         "Every step reads the geometry, so the GPU needs its own copy.");
    require_at_most(lesson().moved().to_host(), 0, "data returned to the host",
                    "The tracks and their journeys stay on the GPU.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
