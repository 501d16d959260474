#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every access is ordered, and the count is right") {
    require_right_results(
        "linux", {{"in another stream",
                   "look at the stream of each. A call that names none goes to the default stream, "
                   "and a non-blocking stream does not wait for that."},
                  {"the count is wrong",
                   "make sure that `total` starts at 0. New managed memory may hold anything."}});
}

TEST_CASE("a kernel does the counting") {
    require_kernel_work(lesson(), lesson().size_bytes(), 0);
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
