#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("x and y are right") {
    require_right_results();
}

TEST_CASE("nothing moves to the GPU") {
    require_at_most(lesson().moved().to_gpu(), 0, "data crossed to the GPU",
                    "These pages exist on the host only because the host touched them first.");
}

TEST_CASE("kernels create both arrays in the GPU's memory") {
    require_kernel_work(lesson(), 0, 2 * lesson().size_bytes());
    require_local_access(lesson(), 0, "Let the pages be created on the GPU.");
}
