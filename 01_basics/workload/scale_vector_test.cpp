#include <string>

#include "testing/testing.hpp"
#include "workload/tests/simulate.hpp"

using memory::variant;
using testing::mebibyte;

TEST_CASE("scale_vector is right in every variant, at awkward sizes") {
    const std::string count = GENERATE("1", "3", "4", "1023", "1025", "100002");
    const auto results = testing::distinct_results("scale_vector", {"--count", count});
    REQUIRE(results.size() == 1);
    CHECK_THAT(results[0], ContainsSubstring("All " + count + " results match"));
}

TEST_CASE("scale_vector is right where pages cannot move on demand") {
    CHECK(testing::distinct_results("scale_vector", {"--count", "5001"}, "wsl") ==
          testing::distinct_results("scale_vector", {"--count", "5001"}));
}

TEST_CASE("scale_vector moves the vector once each way, and prefetching removes the GPU's faults") {
    for (const variant how : memory::all_variants) {
        CAPTURE(memory::name(how));
        const auto totals =
            testing::simulate_workload("scale_vector", how, {"--count", "1048576"}).totals;
        CHECK(totals.total.h2d_bytes == 4 * mebibyte);
        CHECK(totals.total.d2h_bytes == 4 * mebibyte);
        CHECK((totals.gpu_faults > 0) == (how == variant::managed || how == variant::advise));
    }
}
