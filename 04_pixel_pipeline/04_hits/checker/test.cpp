#include "checking/step_rules.hpp"

using namespace grading;

TEST_CASE("the hits are right, alone and in the whole chain") {
    require_right_step({{"out of bounds",
                         "work on the clusters that there are: fewer than the capacity, or none if "
                         "they did not fit. clusters.range() and my_share() see to both."}});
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
