// Skipping a launch that repeats an earlier one changes no result, diagnosis or trace.

#include <catch2/generators/catch_generators.hpp>

#include "simulator/tests/workbench.hpp"

using namespace testing;

namespace {

// Returns what the run with skipping wrote to standard error.
std::string errors_of(const workbench& bench, const std::string& name) {
    const auto run = [&](const std::string& skips) {
        return bench.run(
            {name, "SIM_DEVICES=2", "SIM_SKIP_REPEATS=" + skips, "SIM_TRACE=" + skips});
    };
    const os::process_result full = run("0");
    const os::process_result quick = run("1");
    const auto without_count = [](const std::string& errors) {
        return errors.starts_with("ran ") ? "" : errors;
    };
    CHECK(quick.status == full.status);
    CHECK(quick.output == full.output);
    CHECK(without_count(quick.errors) == without_count(full.errors));
    CHECK(os::read_file(bench / "1") == os::read_file(bench / "0"));
    if (full.status == 0) CHECK(full.errors == "ran 6\n");
    return quick.errors;
}

const workbench& repeats_bench() {
    static const workbench bench;
    if (!fs::exists(bench / "a.out")) bench.simcc({"--extended-lambda", test_file("repeats.cu")});
    return bench;
}

}  // namespace

TEST_CASE("of six launches, only those run that could do something new") {
    const auto [name, run_count] = GENERATE(table<std::string, int>({
        {"same_data", 1},
        {"pages_move_between", 1},
        {"cleared_total", 1},
        {"with_barrier", 2},  // the first sets up its __shared__ variable
        {"input_changes_once", 2},
        {"constant_changes_once", 2},
        {"neighbour_changes_once", 2},
        {"harmless_race", 3},
        {"in_place", 6},
        {"prints", 6},
        {"reads_clock", 6},
        {"allocates", 6},
        {"has_child", 6},
        {"beside_host_thread", 6},
    }));
    CAPTURE(name);
    CHECK(errors_of(repeats_bench(), name) == "ran " + std::to_string(run_count) + "\n");
}

TEST_CASE("a mistake is found though its launch repeats a right one") {
    const auto [name, cause] = GENERATE(table<std::string, std::string>({
        {"freed_input", "use after free"},
        {"other_stream", "missing wait"},
        {"host_does_not_wait", "missing wait"},
        {"peer_access_ends", "kernel uses other device"},
        {"destroyed_texture", "invalid texture"},
    }));
    CAPTURE(name);
    CHECK_THAT(errors_of(repeats_bench(), name), ContainsSubstring("simulator: " + cause));
}

TEST_CASE("nothing is skipped in a program with a store that calls no hook", "[full]") {
    const workbench bench;
    const std::string depth = GENERATE("0", "3");
    bench.simcc({"--extended-lambda", "-DHIDDEN_WRITE=" + depth, test_file("repeats.cu")});
    CHECK(errors_of(bench, "built_in_place") == "ran 6\n");
}
