#include <string>

#include "testing/testing.hpp"
#include "workload/tests/simulate.hpp"

using memory::variant;
using testing::mebibyte;

namespace {

trace::traffic traffic_after(int sweeps, variant how) {
    return testing::simulate_workload(
               "jacobi", how,
               {"--width", "1024", "--height", "512", "--sweeps", std::to_string(sweeps)})
        .totals.total;
}

}  // namespace

TEST_CASE("jacobi is right in every variant, at awkward sizes") {
    using shape = std::pair<int, int>;
    const auto [width, height] =
        GENERATE(shape{3, 3}, shape{257, 9}, shape{256, 8}, shape{5, 2061}, shape{515, 31});
    // The answer ends in one grid after an odd number of sweeps, and in the other after an even.
    const std::string sweeps = GENERATE("1", "2");
    const auto results = testing::distinct_results(
        "jacobi",
        {"--width", std::to_string(width), "--height", std::to_string(height), "--sweeps", sweeps});
    REQUIRE(results.size() == 1);
    CHECK_THAT(results[0], ContainsSubstring(std::to_string(width * height) + " results match") &&
                               ContainsSubstring("Stopped after " + sweeps + " sweeps"));
}

TEST_CASE("jacobi stops at its tolerance") {
    // The only inner cell takes its final value in the first sweep, so the second changes nothing.
    const std::string platform = GENERATE("linux", "wsl");
    const auto results = testing::distinct_results(
        "jacobi", {"--width", "3", "--height", "3", "--tolerance", "1e-6"}, platform);
    REQUIRE(results.size() == 1);
    CHECK_THAT(results[0], ContainsSubstring("Converged after 2 sweeps, with norm 0\n"));
}

TEST_CASE("jacobi's grids cross once each way, however many sweeps there are") {
    const trace::traffic copied = traffic_after(3, variant::explicit_copies);
    CHECK(copied.h2d_bytes == 2 * mebibyte);
    CHECK(copied.d2h_bytes == 2 * mebibyte + 3 * sizeof(float));

    // Each read of the norm may take its 64 KiB fault region, but nothing of the grids.
    constexpr std::uint64_t most_for_norms = 3 * 64 * 1024;
    for (const variant how : {variant::managed, variant::prefetch, variant::advise}) {
        CAPTURE(memory::name(how));
        const trace::traffic migrated = traffic_after(3, how);
        for (const std::uint64_t moved_bytes : {migrated.h2d_bytes, migrated.d2h_bytes}) {
            CHECK(moved_bytes >= 2 * mebibyte);
            CHECK(moved_bytes <= 2 * mebibyte + most_for_norms);
        }
    }
}
