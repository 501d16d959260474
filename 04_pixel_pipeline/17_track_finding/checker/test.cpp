#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the particles are found, and a small pool is reported and not overrun") {
    require_right_results(
        "linux",
        {{"missing wait",
          "keep the host away from the pool. Size the launch by seed_count.\nLet the kernel "
          "read the counts."},
         {"`links` is",
          "store a link only if its own place is below pool.capacity.\nTake the parents from "
          "pool.on_layer."},
         {"kernel predict_links",
          "look at what your kernel stored, for this one reads it.\nA layer's links start at "
          "pool.first_on(layer), and have no gaps."}});
}

TEST_CASE("the host takes no fault between the layers") {
    require_no_faults(lesson(), side::host, 0,
                      "Even one count drags its pages back. Let the kernel read and update them.");
}

TEST_CASE("the host neither copies nor waits") {
    const std::string advice = "The host need not know a count: size the launch by seed_count.";
    require_at_most(lesson().moved().to_host(), 0, "data returned to the host", advice);
    require_no_wait_between_kernels(lesson(), advice);
    require_no_leaks(lesson());
}

TEST_CASE("many threads and blocks share the links") {
    require_shared_work(lesson(), {.is_regular = false});
}
