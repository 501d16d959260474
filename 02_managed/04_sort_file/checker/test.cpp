#include "workbook/grading/grading.hpp"

using namespace grading;

TEST_CASE("the file is read straight into the result, which is sorted") {
    require_right_results();
}

TEST_CASE("the GPU sorts the managed array itself") {
    require_kernel_work(lesson(), lesson().size_bytes(), lesson().size_bytes());
    require_no_copies(lesson(), "The sort can work on managed memory.");
    require_local_access(lesson(), 0, "Let the keys move to the GPU.");
}

TEST_CASE("the keys make one trip each way") {
    const std::uint64_t limit_bytes = lesson().size_bytes() * 3 / 2;  // pages move whole
    const std::string advice =
        "Does the host look at the keys before the GPU has finished with them?";
    require_at_most(lesson().moved().to_host(), limit_bytes, "the keys came back more than once",
                    advice);
    require_at_most(lesson().moved().to_gpu(), limit_bytes, "the keys went out more than once",
                    advice);
}

TEST_CASE("nothing leaks") {
    require_no_leaks(lesson());
}
