// The modelled times of calls, copies and host code, on a card with round numbers.

#include <catch2/catch_approx.hpp>
#include <map>

#include "simulator/tests/workbench.hpp"
#include "simulator/timing/resource.hpp"
#include "trace/file.hpp"

using namespace testing;

namespace {

constexpr auto round_card = R"(constant t4
cheap_call_ns 100
launch_call_ns 4000
submit_call_ns 1000
runtime_lock_ns 1000
signal_ns 2000
empty_kernel_ns 1500
queued_kernel_ns 2000
graph_kernel_ns 1000
timed_event_ns 1000
upload_gb_per_s 20
download_gb_per_s 20
pageable_upload_gb_per_s 5
cached_upload_gb_per_s 5
pageable_download_gb_per_s 10
memory_gb_per_s 200
small_allocation_ns 1000
mapping_ns 50000
pin_gb_per_s 2
new_pinned_page_ns 300
host_instructions_per_ns 1
host_memory_gb_per_s 10
)";

constexpr double copied_bytes = 8 << 20;

struct timed_run {
    std::map<std::string, double> range_ns;
    std::string output;

    double operator[](const std::string& range) const { return range_ns.at(range); }
};

timed_run run_case(const std::string& name) {
    const workbench& bench = bench_with("host_time.cu");
    os::write_file(bench / "card", round_card);
    timed_run run = {{}, passed(bench.run({name, "SIM_GPU=card", "SIM_TRACE=trace"})).output};
    for (const auto& each : trace::all_of<trace::range>(trace::read(bench / "trace")))
        run.range_ns[each.name] = each.call.end_ns - each.call.start_ns;
    return run;
}

Catch::Approx about(double expected, double tolerance = 0.05) {
    return Catch::Approx(expected).epsilon(tolerance);
}

std::pair<int, int> book(sim::resource& shared, int ready_ns, int duration_ns, double share = 1) {
    const sim::interval booked = shared.book(ready_ns, duration_ns, share);
    return {booked.start_ns, booked.end_ns};
}

}  // namespace

TEST_CASE("work takes what earlier bookings have left of a resource", "[host_time]") {
    sim::resource engine;
    CHECK(book(engine, 100, 50) == std::pair(100, 150));
    CHECK(book(engine, 120, 50) == std::pair(150, 200));
    CHECK(book(engine, 10, 40) == std::pair(10, 50));
    CHECK(book(engine, 20, 60) == std::pair(50, 210));
    CHECK(book(engine, 5, 0) == std::pair(5, 5));

    CHECK(book(engine, 1000, 100, 0.5) == std::pair(1000, 1100));
    CHECK(book(engine, 1000, 100, 0.25) == std::pair(1000, 1100));
    CHECK(book(engine, 1000, 100, 0.5) == std::pair(1000, 1150));
    CHECK(book(engine, 1000, 10, 0) == std::pair(1100, 1110));
}

TEST_CASE("a launch costs the host more than the GPU, and a graph spares both", "[host_time]") {
    const timed_run run = run_case("launches");
    CHECK(run["100 launches"] == about(100 * 4000));
    CHECK(run["round trip"] == about(4000 + 2000 + 1500 + 2000));
    CHECK(run["idle wait"] == 100);
    CHECK(run["graph"] == about(1000 + 2000 + 100 * 1000 + 2000));
    CHECK(std::stod(run.output) == about(4000 + 1500));
}

TEST_CASE("pageable copies are slower, and keep the host busy", "[host_time]") {
    const timed_run run = run_case("copies");
    CHECK(run["pinned call"] == about(1000));
    CHECK(run["pinned"] == about(copied_bytes / 20));
    CHECK(run["pageable call"] == about(copied_bytes / 5));
    CHECK(run["pageable"] == about(copied_bytes / 5));
    CHECK(run["pageable back"] == about(copied_bytes / 10, 0.1));
    CHECK(run["within"] == about(2 * copied_bytes / 200 + run_case("launches")["round trip"]));
    CHECK(run["both ways"] == about(copied_bytes / 20));
    CHECK(run["twice up"] == about(2 * copied_bytes / 20));
    CHECK(run["memcpy"] == about(2 * copied_bytes / 10));
    CHECK(run["first memcpy"] == about(run["memcpy"] + copied_bytes / 4096 * 300));
}

TEST_CASE("an allocation is quick if the runtime holds memory for it", "[host_time]") {
    const timed_run run = run_case("allocations");
    CHECK(run["first small"] == about(50'000));
    CHECK(run["second small"] == about(1000));
    CHECK(run["large"] == about(50'000));
    CHECK(run["pinned"] == about(copied_bytes / 2));
    CHECK(run["trimmed pool"] == about(50'000));
    CHECK(run["kept pool"] == about(200));
}

TEST_CASE("host code takes time, but waiting for real time takes none", "[host_time]") {
    const timed_run run = run_case("host_code");
    // A product, a sum and a share of the loop's own instructions.
    CHECK(run["once"] > 1e6);
    CHECK(run["once"] < 4e6);
    CHECK(run["twice"] == about(2 * run["once"]));
    CHECK(run["watching the clock"] == 0);
    CHECK(run["in parallel"] == about(run["once"]));
    CHECK(run["spinning"] == about(2 * run["once"]));
    CHECK(run["callback"] == about(run["once"]));
    CHECK(run.range_ns == run_case("host_code").range_ns);
}

TEST_CASE("host threads contend for the runtime", "[host_time]") {
    const timed_run run = run_case("contention");
    CHECK(run["1 thread"] == about(200 * 4000));
    // How they interleave is up to the real machine. No order beats the lock, and in none do they
    // simply take turns.
    CHECK(run["8 threads"] >= 8 * 200 * 1000);
    CHECK(run["8 threads"] < 8 * 200 * 2000);
}

TEST_CASE("small kernels overlap, and large ones do not", "[host_time]") {
    const timed_run run = run_case("concurrent_kernels");
    CHECK(run["2 small"] == about(run["1 small"] + 4000));
    CHECK(run["2 large"] > 1.7 * run["1 large"]);
}
