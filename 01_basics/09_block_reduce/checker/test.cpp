#include "workbook/grading/grading.hpp"

using namespace grading;

constexpr std::uint64_t most_atomics = 200;

TEST_CASE("the totals are right, and no threads race") {
    require_right_results();
}

TEST_CASE("the threads share the hits, and the combining of their sums") {
    require_shared_phases(
        lesson(), "Let every thread add up some hits, and then combine their sums in pairs.");
    require_kernel_work(lesson(), lesson().size_bytes(), 0);
    for (const trace::kernel& each : lesson().all<trace::kernel>()) {
        require(each.requests.colliding_shared_atomics <= most_atomics,
                {"the threads queue to combine their sums",
                 "at most " + count_text(most_atomics) + " atomics on one address of shared memory",
                 count_text(each.requests.colliding_shared_atomics),
                 lesson().subject(each) +
                     " makes them, and they are served in turn.\n"
                     "Combine the sums in pairs, so that a round's additions happen at once."});
    }
}

TEST_CASE("few atomics collide in global memory") {
    require_few_colliding_atomics(
        lesson(), most_atomics,
        "Combine a block's sums in shared memory, and let one thread store the total.");
}
