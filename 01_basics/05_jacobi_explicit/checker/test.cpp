#include "workbook/grading/jacobi.hpp"

using namespace grading;

TEST_CASE("the grid and the number of sweeps are right") {
    require_right_results();
}

TEST_CASE("kernels do every sweep, in device memory") {
    require_sweeps_on_gpu();
}

TEST_CASE("between sweeps, only the norm crosses") {
    // Room for the norm, in whatever type it is kept.
    const std::uint64_t norms_bytes = sizeof(double) * (lesson().rounds + 1);
    require_at_most(lesson().moved().to_host(), grid_bytes() + norms_bytes,
                    "more came back than one grid and the norms",
                    "Does the host look at the grid before the last sweep?");
    require_at_most(lesson().moved().to_gpu(), grid_bytes() + norms_bytes,
                    "more than one grid went to the GPU",
                    "A sweep writes every cell of `next`, and leaves it on the GPU.");
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}
