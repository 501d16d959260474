#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every block is large enough, clean of advice and free of races") {
    require_right_results("linux",
                          {{"in another stream",
                            "make the new owner's stream wait, in pool_allocate. A block went to "
                            "another stream while its last owner's kernel was still queued."}});
}

TEST_CASE("blocks are reused") {
    const std::size_t shorter_count = lesson().all<trace::allocation>().size();
    const observation& longer = observations().at(1);
    const std::vector<trace::allocation> made = longer.all<trace::allocation>();
    if (made.size() <= shorter_count) return;
    require(false, {"the pool keeps allocating", "no more allocations in 12 rounds than in 6",
                    count_text(shorter_count) + ", then " + count_text(made.size()),
                    "The last is " + size_text(made.back().size_bytes) + " at " +
                        longer.line(made.back().call.site) +
                        ". Only two blocks are ever in use at once."});
}

TEST_CASE("the host never waits for a block") {
    require_no_wait_between_kernels(lesson(), "Make the new owner's stream wait, with an event.");
}

TEST_CASE("pool_clear releases everything") {
    for (const observation& each : observations()) require_no_leaks(each);
}
