#include "checking/step_rules.hpp"

using namespace grading;

TEST_CASE("the vertices are true and right, alone and in the whole chain") {
    const std::string advice =
        "check that each phase covers every crossing, and that a barrier lets all threads finish "
        "it before any begins the next.";
    require_right_step({{"vertexing.hpp", advice}, {"in event ", advice}});
}

TEST_CASE("the block's threads share the crossings, in every phase") {
    require_shared_phases(
        observations().at(2),
        "Within a phase the crossings are independent. Give each thread some. To sort, let each\n"
        "crossing count those that come before it.");
    require_shared_step();
}

TEST_CASE("nothing returns to the host") {
    require_nothing_returns();
}

TEST_CASE("the step only queues kernels, on its own stream") {
    require_work_only_queued();
}
