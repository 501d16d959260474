#include "workbook/grading/jacobi.hpp"

using namespace grading;

TEST_CASE("the grid and the number of sweeps are right") {
    require_right_results();
}

TEST_CASE("kernels do every sweep in the GPU's memory, with no fault on a grid") {
    require_sweeps_on_gpu();
    require_no_faults(lesson(), side::gpu, grid_bytes(),
                      partial_hints(lesson()) +
                          "`grid_a` is the first `current`, and `grid_b` the first `next`.");
    require_prefetches_first(lesson(), grid_bytes(), "Put both in the same stream.");
}

TEST_CASE("the host takes no fault on a grid") {
    require_no_faults(
        lesson(), side::host, grid_bytes(),
        partial_hints(lesson()) +
            "The caller reads the solution. Which grid holds it after the last swap?");
}

TEST_CASE("one grid crosses each way") {
    const traffic grids = lesson().moved().of_arrays_from(grid_bytes());
    require_at_most(grids.to_gpu(), grid_bytes() + page_bytes, "more than one grid went to the GPU",
                    "`next` holds nothing at first.");
    require_at_most(grids.to_host(), grid_bytes() + page_bytes, "more than one grid came back",
                    "The host needs only the solution.");
}

TEST_CASE("the norm costs at most a page each way in a sweep") {
    const traffic rest = lesson().moved().where(
        [](const movement& each) { return each.array_bytes < grid_bytes(); });
    const std::uint64_t limit_bytes = (lesson().rounds + 1) * page_bytes;  // one more to set it up
    for (const traffic& one_way : {rest.to_gpu(), rest.to_host()}) {
        require_at_most(
            one_way, limit_bytes, "the norm drags its neighbours along",
            "A fault moves 64 KiB, a prefetch whole pages, and a copy only what it names.");
    }
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
