#include "checking/step_rules.hpp"

using namespace grading;

TEST_CASE("the pulls are honest and the fits right, alone and in the whole chain") {
    require_right_step();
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
