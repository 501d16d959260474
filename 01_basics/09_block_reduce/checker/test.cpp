#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the totals are right, and no threads race") {
    require_right_results();
}

TEST_CASE("the threads share the hits, and the combining of their sums") {
    require_shared_phases(
        lesson(), "Let every thread add up some hits, and then combine their sums in pairs.");
    require_kernel_work(lesson(), lesson().size_bytes(), 0);
}

TEST_CASE("few atomics collide in global memory") {
    require_few_colliding_atomics(
        lesson(), 200,
        "Combine a block's sums in shared memory, and let one thread store the total.");
}
