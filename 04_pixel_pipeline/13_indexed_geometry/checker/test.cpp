#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("a byte copy navigates as the original does, on the GPU and on the host") {
    require_right_results();
}

TEST_CASE("after the first turn of each side, nothing moves") {
    const observation& later = observations().at(1);
    require_at_most(
        later.moved(), 0, "the detector keeps crossing the bus",
        partial_hints(lesson()) + "Both sides only read it. Which advice lets each keep a copy?");
    require_local_access(later, 0, "Every track reads the detector, so the GPU needs a copy.");
}
