#include "checking/step_rules.hpp"

using namespace grading;

TEST_CASE("the digis and errors are right, alone and in the whole chain") {
    require_right_step(
        {{"`errors.items` is", "store an error only if its place is below errors.capacity."},
         {"invalid argument",
          "check the launch's shape. A batch of empty events has no segments, and a grid cannot "
          "have no blocks."}});
}

TEST_CASE("the raw words cross once") {
    const traffic words =
        lesson().moved().where([](const movement& each) { return each.array == "`words`"; });
    if (words.movements.empty()) return;  // no kernel read them, which the next rules explain
    // Pages move whole, and take their neighbours along.
    require_at_most(
        words, words.movements[0].array_bytes + fault_region_bytes,
        "the words crossed more than once",
        "Once a kernel has read them they are on the GPU, so let it find the errors too.");
}

TEST_CASE("nothing returns to the host") {
    require_nothing_returns();
}

TEST_CASE("the step only queues kernels, on its own stream") {
    require_work_only_queued();
}

TEST_CASE("many threads and blocks share the work") {
    require_shared_step();
}
