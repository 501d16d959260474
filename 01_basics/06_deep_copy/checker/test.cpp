#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("a kernel can follow every pointer, and finds the right charges") {
    require_right_results(
        "linux",
        {{"kernel uses host memory",
          "follow the pointers in the copy: the event, its `tracks`, and each track's `charges`. "
          "One of them still leads to the host."},
         {"host uses device memory",
          "bring the structure back with cudaMemcpy, and read the pointer from that copy."}});
}

TEST_CASE("the whole event is in device memory") {
    require_local_access(lesson(), 0, "Every level of the event needs memory from cudaMalloc.");
    for (const trace::usage& each : lesson().all<trace::usage>()) {
        if (each.during == 0) continue;
        const trace::allocation& used = lesson().facts->allocations.at(each.allocation);
        require(used.kind == trace::memory_kind::device,
                {lesson().name(used.id) + " is not device memory", "memory from cudaMalloc",
                 "managed memory",
                 "It is allocated at " + lesson().line(used.call.site) +
                     ". You will redo this exercise that way in stage 02."});
    }
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}
