#include "checking/step_rules.hpp"

using namespace grading;

TEST_CASE("the vertices are true and right, alone and in the whole chain") {
    const std::string advice =
        "check that each phase covers every crossing, and that a barrier lets all threads finish "
        "it before any begins the next.";
    require_right_step({{"vertexing.hpp", advice}, {"in event ", advice}});
}

// Not the sort: a block may count a crossing's place together, and leave the move to one thread.
TEST_CASE("the block's threads share the crossings") {
    for (const char* array : {"e.densities", "e.parents", "e.roots"}) {
        require_block_shares(
            lesson(), array,
            "Within a phase the crossings are independent. Give each thread some.");
    }
}

TEST_CASE("nothing returns to the host") {
    require_nothing_returns();
}

TEST_CASE("the step only queues kernels, on its own stream") {
    require_work_only_queued();
}
