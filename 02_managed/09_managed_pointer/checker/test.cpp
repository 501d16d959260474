#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("moves leave one owner, the guard throws, and the results are right") {
    require_right_results(
        "linux", {{"cudaErrorInvalidValue",
                   "attach with a length of 0, and skip an empty block: a member may be one."}});
}

TEST_CASE("the memory is managed, and nothing leaks") {
    require_allocations(lesson(), trace::memory_kind::managed, 0,
                        "Both sides follow the same pointers.");
    for (const observation& each : observations()) require_no_leaks(each);
}

TEST_CASE("on WSL, the host and the stream can each use what is theirs") {
    require_right_results(
        "wsl", {{"not attached",
                 "attach every block that the kernel can reach to its stream, in lend. That "
                 "includes members, and their members."},
                {"no concurrent access",
                 "a block must be attached to the host when it is allocated, and again by "
                 "take_back."}});
    require_attachments_awaited(observations("wsl").at(0));
}

TEST_CASE("the kernel finds the large array on the GPU") {
    require_no_faults(lesson(), side::gpu, lesson().size_bytes(),
                      partial_hints(lesson()) +
                          "Attaching moves no page. lend must also prefetch the whole block.");
}
