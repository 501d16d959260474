#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the results are right") {
    require_right_results();
}

TEST_CASE("the kernel takes no fault") {
    require_no_faults(lesson(), side::gpu, 0,
                      partial_hints(lesson()) +
                          "Every page that the kernel reads or writes must be there first.");
    require_prefetches_first(lesson(), 0, "Put both in the same stream.");
}

TEST_CASE("it works on the managed arrays, in the GPU's memory") {
    require_kernel_work(lesson(), lesson().size_bytes(), lesson().size_bytes());
    require_no_copies(lesson(), "Prefetch the managed arrays instead.");
    require_local_access(lesson(), 0, "Every byte is used, so move them all.");
    require_at_most(lesson().moved().to_gpu(), lesson().size_bytes() + fault_region_bytes,
                    "more than the input moved",
                    "`output` holds nothing until the kernel writes it.");
}

TEST_CASE("it works on WSL, which cannot prefetch") {
    require_right_results(
        "wsl", {{"cudaErrorInvalidDevice",
                 "ask for cudaDevAttrConcurrentManagedAccess first. WSL cannot prefetch, and says "
                 "so with this error even when the device is right."}});
}

TEST_CASE("it works as CUDA 12 and as CUDA 13") {
    const std::string advice = "Choose the form with #if, by CUDART_VERSION.";
    const observation older = lesson_after("as_cuda_12.h", "CUDA 12 has no such prefetch", advice);
    require_no_faults(older, side::gpu, 0,
                      partial_hints(older) + "This was as CUDA 12. Its form must prefetch too.");
    require_builds_after("as_cuda_13.h", "CUDA 13 has no such prefetch", advice);
}
