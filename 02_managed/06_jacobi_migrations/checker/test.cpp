#include "workbook/driver/jacobi.hpp"
#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

std::uint64_t grid_bytes() {
    return driver::cell_count(lesson().size) * sizeof(float);
}

}  // namespace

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
    const std::uint64_t most_bytes =
        lesson().rounds * grid_bytes() * 9 / 10;  // edges may be skipped
    require_kernel_work(lesson(), most_bytes, most_bytes);
    require_local_access(lesson(), grid_bytes(),
                         "Pinning a grid to the host only hides its traffic.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
