#include <string>

#include "testing/testing.hpp"
#include "workload/tests/simulate.hpp"

using memory::variant;
using testing::mebibyte;

TEST_CASE("shared_table is right in every variant, at awkward sizes") {
    const int channels = GENERATE(1, 255, 257, 10007);
    const std::string platform = GENERATE("linux", "wsl");
    const auto results = testing::distinct_results(
        "shared_table", {"--channels", std::to_string(channels), "--rounds", "3"}, platform);
    REQUIRE(results.size() == 1);
    CHECK_THAT(results[0], ContainsSubstring(std::to_string(channels + 3) + " results match"));
}

TEST_CASE("sparse_lookup is right in every variant, at awkward sizes") {
    const std::string entries = GENERATE("1", "10007");
    const std::string lookups = GENERATE("1", "257");
    const std::string platform = GENERATE("linux", "wsl");
    const auto results = testing::distinct_results(
        "sparse_lookup", {"--entries", entries, "--lookups", lookups}, platform);
    REQUIRE(results.size() == 1);
    CHECK_THAT(results[0], ContainsSubstring("All " + lookups + " results match"));
}

TEST_CASE("without advice the shared table crosses in every round") {
    const auto moved = [](variant how) {
        return testing::simulate_workload("shared_table", how,
                                          {"--channels", "524288", "--rounds", "3"})
            .totals;
    };
    constexpr std::uint64_t table_bytes = 2 * mebibyte;
    CHECK(moved(variant::explicit_copies).total.h2d_bytes == table_bytes);
    CHECK(moved(variant::managed).total.h2d_bytes == 3 * table_bytes);
    CHECK(moved(variant::advise).total.h2d_bytes == table_bytes);
    CHECK(moved(variant::prefetch_advise).gpu_faults == 0);
}

TEST_CASE("with advice the sparse table stays on the host, unless it is prefetched") {
    const auto uploaded_bytes = [](variant how) {
        return testing::simulate_workload("sparse_lookup", how,
                                          {"--entries", "1048576", "--lookups", "8"})
            .totals.total.h2d_bytes;
    };
    constexpr std::uint64_t table_bytes = 4 * mebibyte;
    constexpr std::uint64_t fault_region_bytes = 64 * 1024;
    CHECK(uploaded_bytes(variant::explicit_copies) == table_bytes + 8 * sizeof(std::uint32_t));
    CHECK(uploaded_bytes(variant::managed) > 4 * fault_region_bytes);
    CHECK(uploaded_bytes(variant::advise) <= fault_region_bytes);  // the keys
    CHECK(uploaded_bytes(variant::prefetch_advise) >= table_bytes);
}
