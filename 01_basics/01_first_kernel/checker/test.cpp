#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("every value is scaled, and no access is out of bounds") {
    require_right_results("linux",
                          {{"forgotten atomic",
                            "give each thread an element of its own. threadIdx.x starts again at 0 "
                            "in every block: does your index use blockIdx.x too?"}});
}

TEST_CASE("the values stay on the GPU, and many threads and blocks scale them") {
    require_kernel_work(lesson(), lesson().size_bytes(), lesson().size_bytes());
    require_at_most(lesson().moved().of_arrays_from(lesson().size_bytes()), 0,
                    "the values crossed the bus",
                    "They are in the GPU's memory already. Scale them where they are.");
}
