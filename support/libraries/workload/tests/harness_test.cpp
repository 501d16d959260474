#include <algorithm>
#include <vector>

#include "system/digest.hpp"
#include "testing/testing.hpp"
#include "workload/inputs.hpp"
#include "workload/trials.hpp"

namespace {

os::process_result jacobi_with(strings arguments) {
    arguments.insert(arguments.begin(), testing::build_folder() / "sim/jacobi");
    return os::run(arguments);
}

}  // namespace

TEST_CASE("the digest is FNV-1a, however its input is split") {
    os::digest digest;
    digest.add(std::as_bytes(std::span(std::string_view("foo"))));
    digest.add(std::as_bytes(std::span(std::string_view("bar"))));
    CHECK(digest.value() == 0x85944171f73967e8);
}

TEST_CASE("inputs repeat for a seed, and floats lie in [0, 1)") {
    CHECK(workload::random_words(99, 1) == workload::random_words(99, 1));
    CHECK(workload::random_words(99, 1) != workload::random_words(99, 2));
    const auto [least, most] = std::ranges::minmax(workload::random_floats(9999, 1));
    CHECK((least >= 0 && least < 0.01));
    CHECK((most < 1 && most > 0.99));
}

TEST_CASE("a wrong result is named") {
    const std::vector<std::uint32_t> expected = {5, 6, 7};
    const auto wrong_at_the_end = [](std::span<std::uint32_t> results) {
        std::ranges::copy(std::vector{5, 6, 8}, results.begin());
        return workload::timing{};
    };
    CHECK_THROWS_WITH(workload::verify_and_time({}, expected, wrong_at_the_end),
                      "result 2 of 3 is 8, but the CPU reference gives 7");
}

TEST_CASE("every run is checked, and none inherits the results of another") {
    const std::vector<float> expected = {0, 1};
    int runs = 0;
    const auto idle_in_the_last = [&](std::span<float> results) {
        if (++runs < 5) std::ranges::copy(expected, results.begin());
        return workload::timing{};
    };
    CHECK_THROWS_WITH(
        workload::verify_and_time({.warmup_runs = 2, .timed_runs = 3}, expected, idle_in_the_last),
        ContainsSubstring("result 0 of 2"));
    CHECK(runs == 5);
}

TEST_CASE("a bad flag is explained, with status 2") {
    const std::vector<strings> mistakes = {
        {"--width", "2"},       {"--width", "-5"},      {"--width", "12x"},
        {"--trials", "0"},      {"--tolerance", "nan"}, {"--tolerance", "-1"},
        {"--memory", "pinned"}, {"--no-such-flag"},     {"--sweeps", "99999999999999999999"}};
    for (const auto& arguments : mistakes) {
        const auto run = jacobi_with(arguments);
        CHECK(run.status == 2);
        CHECK_THAT(run.errors, ContainsSubstring(arguments.back()));
    }
    const auto help = jacobi_with({"--help"});
    CHECK(help.status == 0);
    CHECK_THAT(help.output, ContainsSubstring("--tolerance"));
}

TEST_CASE("the simulator's times are never called measured") {
    const auto run = jacobi_with({"--width", "9", "--height", "9"});
    CHECK(run.status == 0);
    CHECK_THAT(run.output, ContainsSubstring("(modelled)") && !ContainsSubstring("measured"));
}
