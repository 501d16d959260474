#include "workbook/grading/jacobi.hpp"

using namespace grading;

TEST_CASE("the grid and the number of sweeps are right") {
    require_right_results();
}

TEST_CASE("the grids' traffic is the same for 4 sweeps as for 2") {
    require_no_growth(
        lesson().moved().of_arrays_from(grid_bytes()),
        observations().at(1).moved().of_arrays_from(grid_bytes()),
        "the grids keep crossing the bus",
        "The grids take turns as `current` and `next`. What does the host want from them?");
}

TEST_CASE("kernels do every sweep, in the GPU's memory") {
    require_sweeps_on_gpu();
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
