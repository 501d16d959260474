#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("each block has its placement and alignment, and the copy is right") {
    require_right_results(
        "linux",
        {{"kernel uses host memory",
          "give the copy the allocator of `values`. A copy of a std::pmr::vector does not inherit "
          "it, and goes to the heap."},
         {"out of bounds",
          "skipping ahead to an aligned address uses up some of the block, so ask CUDA for more."},
         {"host uses device memory",
          "keep what you must remember about a block outside it, in ordinary memory."}});
}

TEST_CASE("the kernel scales the copy where it lies") {
    require_kernel_work(lesson(), 2 * lesson().size_bytes(), 2 * lesson().size_bytes());
    require_at_most(lesson().moved().by(cause::copy), 0, "data was copied across by hand",
                    "A kernel can use pinned and managed memory as it is.");
}

TEST_CASE("nothing leaks") {
    for (const observation& each : observations()) require_no_leaks(each);
}
