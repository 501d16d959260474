#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every access is ordered, and the count is right") {
    require_right_results(
        "linux", {{"in another stream",
                   "put both in `stream`. It is non-blocking, so it does not wait for the default "
                   "stream, where a call goes if it names none."},
                  {"the count is wrong",
                   "make sure that `total` starts at 0. New managed memory may hold anything."}});
}

TEST_CASE("a kernel does the counting") {
    require_kernel_work(lesson(), lesson().size_bytes(), 0);
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
