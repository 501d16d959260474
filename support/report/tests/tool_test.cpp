// The profile tool, given shell commands in place of workloads.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "report/table.hpp"
#include "report/tests/mock.hpp"
#include "system/process.hpp"
#include "testing/paths.hpp"

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

namespace {

constexpr auto leave_trace = "cp mock.trace \"$SIM_TRACE\"; ";
constexpr auto print_digest = "echo Result digest: abc1; ";

class profile {
public:
    profile() { mock::write_trace(folder / "mock.trace"); }

    void add(const std::string& variant, const std::string& backend, const std::string& script) {
        command_.insert(command_.end(),
                        {"--run", "01", "toy", variant, backend, "sh", "-c", script});
    }
    void add_good(const std::string& variant) {
        add(variant, "sim", std::string(leave_trace) + print_digest);
    }

    os::process_result run() const { return os::run(command_, {.directory = folder.path()}); }
    std::string csv() const { return os::read_file(folder / "out/results.csv"); }

    os::scratch_folder folder;

private:
    std::vector<std::string> command_ = {testing::build_folder() / "bin/profile", "out"};
};

}  // namespace

TEST_CASE("a simulated row holds the trace's counts, and never the program's own time") {
    profile toy;
    toy.add("managed", "sim",
            std::string(leave_trace) + print_digest +
                "echo Processed 2 events in $((70 + 7)) seconds, throughput 9 events/s");
    const auto result = toy.run();
    CHECK(result.status == 0);
    CHECK_THAT(toy.csv(),
               StartsWith("stage,workload,variant,backend,status,cpu_faults,gpu_faults,h2d_bytes,"
                          "d2h_bytes,h2d_transfers,d2h_transfers,remote_bytes,modelled_seconds,"
                          "measured_seconds,measured_events_per_second,"
                          "measured_kernel_gb_per_second,digest,platform,command,note,"
                          "format_version,measured_least_seconds,measured_most_seconds,"
                          "measured_trials\n"
                          "01,toy,managed,sim,ok,3,5,5096,8192,2,2,12,0.0025,,,,abc1,linux,"));
    CHECK_THAT(result.output, ContainsSubstring("5.0 KiB") && ContainsSubstring("2.50 ms") &&
                                  !ContainsSubstring("measured") && !ContainsSubstring("77"));
    CHECK_THAT(result.errors, ContainsSubstring("1/1  toy managed on sim"));
}

TEST_CASE("a GPU row holds measured times, and its counts are empty and explained") {
    profile toy;
    toy.add("explicit", "gpu",
            std::string(print_digest) + "echo Time: 0.125 seconds; echo Kernel: 2500 GB/s");
    toy.add("managed", "gpu",
            std::string(print_digest) +
                "echo Processed 10 events in 5.0e-01 seconds, throughput 20 events/s");
    const auto result = toy.run();
    CHECK(result.status == 0);
    CHECK_THAT(toy.csv(), ContainsSubstring("explicit,gpu,ok,,,,,,,,,0.125,,2500,abc1,") &&
                              ContainsSubstring("managed,gpu,ok,,,,,,,,,0.5,20,,abc1,") &&
                              ContainsSubstring("were not counted"));
    CHECK_THAT(result.output, ContainsSubstring("125.00 ms") && ContainsSubstring("not counted") &&
                                  !ContainsSubstring("simulated"));
}

TEST_CASE("a trace that saw no paging gives no counts") {
    profile toy;
    mock::write_trace(toy.folder / "mock.trace", /*has_paging=*/false);
    toy.add_good("managed");
    CHECK(toy.run().status == 0);
    CHECK_THAT(toy.csv(), ContainsSubstring("managed,sim,ok,,,,,,,,"));
}

TEST_CASE("a failed run is named with its output, and the others still run") {
    const std::string good = std::string(leave_trace) + print_digest;
    const std::vector<std::array<std::string, 3>> failures = {
        {"sim", good + "echo broken $((6 * 7)) >&2; exit 3", "| broken 42"},
        {"sim", "seq 100; exit 1", "out/sim/toy.managed.log:\n  | 81\n"},
        {"sim", "kill -9 $$", "stopped by signal 9"},
        {"sim", leave_trace, "no 'Result digest:' line"},
        {"sim", print_digest, "toy.managed.trace"},
        {"sim", good + "sed -i '$d' \"$SIM_TRACE\"", "toy.managed.trace"},
        {"gpu", print_digest, "printed no time"}};
    for (const auto& [backend, script, message] : failures) {
        CAPTURE(script);
        profile toy;
        // An earlier run's trace must not stand in for a missing one.
        os::write_file(toy.folder / "out/sim/toy.managed.trace",
                       os::read_file(toy.folder / "mock.trace"));
        toy.add("managed", backend, script);
        toy.add_good("advise");
        const auto result = toy.run();
        CHECK(result.status == 1);
        CHECK_THAT(result.output, ContainsSubstring("FAILED  toy managed on " + backend) &&
                                      ContainsSubstring(message) &&
                                      ContainsSubstring("1 of 2 runs passed"));
        CHECK_THAT(toy.csv(), ContainsSubstring("managed," + backend + ",failed,,,,,,,,,,,,,") &&
                                  ContainsSubstring("advise,sim,ok,3,5"));
    }
}

TEST_CASE("digests are compared within a back end") {
    profile toy;
    toy.add("explicit", "gpu", "echo Result digest: ffff; echo Time: 1 seconds");
    toy.add_good("managed");
    toy.add_good("prefetch_advise");

    SECTION("and agree") {
        const auto result = toy.run();
        CHECK(result.status == 0);
        CHECK_THAT(result.output, ContainsSubstring("All 2 variants give identical results"));
        std::istringstream lines(result.output);
        for (std::string line; std::getline(lines, line);) CHECK(line.size() <= 100);
    }
    SECTION("and disagree") {
        toy.add("advise", "sim", std::string(leave_trace) + "echo Result digest: abc2");
        const auto result = toy.run();
        CHECK(result.status == 1);
        CHECK_THAT(result.output,
                   ContainsSubstring("different results") && ContainsSubstring("digest abc2"));
        CHECK_THAT(toy.csv(),
                   ContainsSubstring("advise,sim,differs") && ContainsSubstring("explicit,gpu,ok"));
    }
}

TEST_CASE("commas and quotes stay inside their cell") {
    profile toy;
    toy.add("explicit", "gpu", "false \"a,b\"");
    toy.run();
    CHECK_THAT(toy.csv(), ContainsSubstring(R"(,"sh -c 'false ""a,b""'",)"));
}

TEST_CASE("a malformed list of runs is refused") {
    const std::string tool = testing::build_folder() / "bin/profile";
    CHECK(os::run({tool}).status == 2);
    CHECK_THAT(os::run({tool, "out", "--run", "01"}).errors, ContainsSubstring("expected --run"));
    CHECK_THAT(os::run({tool, "out", "--run", "01", "toy", "managed", "tpu", "true"}).errors,
               ContainsSubstring("'tpu' is not a back end"));
}

TEST_CASE("sizes and times get a fitting unit") {
    CHECK(report::format_bytes(1023) == "1023 B");
    CHECK(report::format_bytes(1024) == "1.0 KiB");
    CHECK(report::format_bytes(3ULL << 29) == "1.5 GiB");
    CHECK(report::format_seconds(12.34e-6) == "12.3 us");
    CHECK(report::format_seconds(1.2) == "1.20 s");
}
