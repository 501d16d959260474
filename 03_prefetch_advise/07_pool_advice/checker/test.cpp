#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every block is large enough, clean of advice and free of races") {
    require_right_results("linux",
                          {{"in another stream",
                            "make the new owner's stream wait, in pool_allocate. A block went to "
                            "another stream while its last owner's kernel was still queued."}});
}

TEST_CASE("blocks are reused") {
    require_no_more_allocations(lesson(), observations().at(1), "the pool keeps allocating",
                                "no more allocations in 12 rounds than in 6",
                                "Only two blocks are ever in use at once.");
}

TEST_CASE("the host never waits for a block") {
    require_no_wait_between_kernels(lesson(), "Make the new owner's stream wait, with an event.");
}

TEST_CASE("pool_clear releases everything") {
    for (const observation& each : observations()) require_no_leaks(each);
}
