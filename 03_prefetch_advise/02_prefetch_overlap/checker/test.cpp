#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the results are right") {
    require_right_results();
}

TEST_CASE("kernels scale the values on the GPU, without a fault") {
    require_kernel_work(lesson(), lesson().size_bytes(), lesson().size_bytes());
    require_no_faults(
        lesson(), side::gpu, 0,
        partial_hints(lesson()) + "Is every chunk prefetched, the first and the last too?");
    require_no_copies(lesson(), "Prefetch the managed array instead.");
    require_local_access(lesson(), 0, "Every byte is used, so move them all.");
}

TEST_CASE("each kernel is ordered after its chunk's prefetch") {
    require_prefetches_first(
        lesson(), 0, "On a GPU it could fault. Make its stream wait for that one prefetch.");
}

TEST_CASE("the host does not wait between chunks") {
    require_no_wait_between_kernels(lesson(),
                                    "Let the stream wait instead, with cudaStreamWaitEvent.");
}

TEST_CASE("kernels run while later chunks travel") {
    require_overlap(lesson(), "A prefetch in the kernel's own stream has to wait for that kernel.");
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
