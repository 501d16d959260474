#include "checking/step_rules.hpp"

using namespace grading;

TEST_CASE("the vertices are true and right, alone and in the whole chain") {
    require_right_step(
        {{"vertexing.hpp", "let every thread finish a phase before any thread begins the next."}});
}

TEST_CASE("nothing returns to the host") {
    require_nothing_returns();
}

TEST_CASE("the step only queues kernels, on its own stream") {
    require_work_only_queued();
}
