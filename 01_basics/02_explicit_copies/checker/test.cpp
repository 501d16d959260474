#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the sums are right") {
    require_right_results(
        "linux",
        {{"kernel uses host memory",
          "give the kernel only arrays from cudaMalloc, and copy the values to and from them."}});
}

TEST_CASE("a kernel adds them, in device memory") {
    require_kernel_work(lesson(), 2 * lesson().size_bytes(), lesson().size_bytes());
    require_local_access(lesson(), 0, "Give the kernel memory from cudaMalloc.");
    for (const trace::allocation& each : lesson().all<trace::allocation>()) {
        require(each.kind != trace::memory_kind::managed,
                {lesson().name(each.id) + " is managed memory", "copies made by hand",
                 "migration by the driver",
                 "It is allocated at " + lesson().line(each.call.site) +
                     ". That is the next stage; use cudaMalloc here."});
    }
}

TEST_CASE("only the inputs go out, and only the sums come back") {
    require_at_most(lesson().moved().to_gpu(), 2 * lesson().size_bytes(),
                    "too much went to the GPU", "Which arrays does the kernel read?");
    require_at_most(lesson().moved().to_host(), lesson().size_bytes(), "too much came back",
                    "Which array does the kernel change?");
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}

TEST_CASE("a failed call stops the program") {
    require_errors_checked();
}
