#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every access is ordered, and the count is right") {
    require_right_results();
}

TEST_CASE("a kernel does the counting") {
    require_kernel_work(lesson(), lesson().size_bytes(), 0);
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
