#include "workbook/driver/jacobi.hpp"
#include "workbook/grading/grading.hpp"

using namespace grading;

namespace {

std::uint64_t grid_bytes() {
    return driver::cell_count(lesson().size) * sizeof(float);
}

// Room for the norm, in whatever type it is kept.
std::uint64_t norms_bytes() {
    return sizeof(double) * (lesson().rounds + 1);
}

}  // namespace

TEST_CASE("the grid and the number of sweeps are right") {
    require_right_results();
}

TEST_CASE("kernels do every sweep, in device memory") {
    const std::uint64_t most_bytes =
        lesson().rounds * grid_bytes() * 9 / 10;  // edges may be skipped
    require_kernel_work(lesson(), most_bytes, most_bytes);
    require_local_access(lesson(), grid_bytes(),
                         "Every sweep reads the whole grid, so keep it on the GPU.");
}

TEST_CASE("between sweeps, only the norm crosses") {
    require_at_most(lesson().moved().to_host(), grid_bytes() + norms_bytes(),
                    "more came back than one grid and the norms",
                    "Does the host look at the grid before the last sweep?");
    require_at_most(lesson().moved().to_gpu(), grid_bytes() + norms_bytes(),
                    "more than one grid went to the GPU",
                    "A sweep writes every cell of `next`, and leaves it on the GPU.");
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}
