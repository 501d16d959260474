// What the trace says about whole programs, on each platform, and against published counts.

#include <future>
#include <map>

#include "simulator/calibration/experiments.hpp"
#include "simulator/tests/workbench.hpp"
#include "trace/file.hpp"
#include "trace/summary.hpp"

using trace::all_of;
using namespace testing;

namespace {

constexpr std::uint64_t mib = 1 << 20;

const workbench& bench() {
    return bench_with("traffic.cu");
}

std::vector<trace::record> trace_of(const std::string& settings, int status = 0) {
    const os::process_result ended =
        bench().run(split(settings + " SIM_TRACE=trace SIM_COUNTS=counts"));
    CAPTURE(ended.output, ended.errors);
    REQUIRE(ended.status == status);
    return trace::read(bench() / "trace");
}

trace::summary totals_of(const std::string& settings) {
    trace::summary totals;
    for (const trace::record& each : trace_of(settings)) totals.add(each);
    return totals;
}

// The source line of a site.
std::string text_at(const std::vector<trace::record>& records, std::uint32_t site) {
    const trace::frame place = all_of<trace::site>(records).at(site - 1).frames.at(0);
    return lines_of(os::read_file(place.file)).at(place.line - 1);
}

const calibration::experiment& experiment(const std::string& id) {
    return *std::ranges::find(calibration::experiments(), id, &calibration::experiment::id);
}

calibration::figures run_afresh(const calibration::experiment& chosen) {
    return calibration::run(build_folder() / "sim/published", chosen).found;
}

// The first run's, which all the tests share.
const calibration::figures& simulated(const std::string& id) {
    static std::map<std::string, calibration::figures> known;
    if (!known.contains(id)) known[id] = run_afresh(experiment(id));
    return known[id];
}

// These take a second or more each.
bool is_slow(const calibration::experiment& each) {
    return each.id == "M4" || each.id.starts_with("M9") || each.id.starts_with("M10") ||
           each.id.starts_with("M13") || each.id == "M14";
}

}  // namespace

TEST_CASE("the trace says which array moved, how much, and from which line") {
    const std::vector<trace::record> records = trace_of("round_trip");
    const trace::allocation data = all_of<trace::allocation>(records).at(0);
    const trace::kernel kernel = all_of<trace::kernel>(records).at(0);
    CHECK(data.name == "data");
    CHECK(kernel.name == "touch_pages");
    CHECK(all_of<trace::release>(records).at(0).allocation == data.id);

    std::vector<trace::paging> moves = all_of<trace::paging>(records);
    std::erase_if(moves, [](const trace::paging& each) { return !is_transfer(each.effect); });
    REQUIRE(moves.size() == 2);
    CHECK(moves[0].during == kernel.call.id);
    CHECK(moves[0].extents == std::vector<trace::extent>{{0, 2 * mib}});
    CHECK_THAT(text_at(records, moves[0].site), ContainsSubstring("kernel's line"));
    CHECK(moves[1].during == 0);
    CHECK_THAT(text_at(records, moves[1].site), ContainsSubstring("host's line"));

    const trace::range range = all_of<trace::range>(records).at(0);
    CHECK((range.name == "work" && range.call.id < kernel.call.id &&
           kernel.call.id <= range.last_call));
    CHECK(all_of<trace::usage>(records).at(1).written_bytes == 512);
    CHECK(os::read_file(bench() / "counts") ==
          R"({"cpu_faults": 12, "gpu_faults": 5, "h2d_bytes": 2097152, "h2d_transfers": 8, )"
          R"("d2h_bytes": 2097152, "d2h_transfers": 12})"
          "\n");

    const std::string shown =
        os::run({build_folder() / "bin/show-trace", bench() / "trace"}).output;
    CHECK_THAT(shown, ContainsSubstring("2.0 MiB  data") && ContainsSubstring("traffic.cu:"));
}

TEST_CASE("each platform moves pages by its own rules") {
    const trace::summary on_wsl = totals_of("round_trip SIM_PLATFORM=wsl");
    CHECK(on_wsl.gpu_faults == 0);
    CHECK(on_wsl.migrations.h2d_bytes == 2 * mib);
    CHECK(on_wsl.migrations.d2h_bytes == 4 * mib);
    CHECK(totals_of("round_trip SIM_PLATFORM=jetson").migrations == trace::traffic{});

    const trace::summary on_hmm = totals_of("ordinary_memory SIM_PLATFORM=hmm");
    CHECK(on_hmm.migrations.h2d_bytes == mib);
    CHECK(on_hmm.migrations.d2h_bytes == mib);
    CHECK(all_of<trace::diagnosis>(trace_of("ordinary_memory", 70)).at(0).cause ==
          "kernel_uses_host_memory");

    // The access counters fetch what is used much, and the host then uses it where it is.
    CHECK(totals_of("ordinary_memory SIM_PLATFORM=grace").migrations ==
          trace::traffic{mib, 1, 0, 0, 0});
    CHECK(totals_of("ordinary_memory SIM_PLATFORM=grace").gpu_faults == 0);
    CHECK(bench().run({"coherence", "SIM_PLATFORM=grace"}).output == "1 1 1 1");
    CHECK(bench().run({"coherence", "SIM_PLATFORM=hmm", "SIM_GPU=gh200"}).output == "1 0 0 0");

    CHECK(bench().run({"count_devices", "SIM_PLATFORM=none"}).output == "0 cudaErrorNoDevice");
    CHECK(bench().run({"count_devices", "SIM_DEVICES=3"}).output == "3 cudaSuccess");
}

TEST_CASE("a page from malloc is created by the side that first writes to it") {
    // Only the half that the host has filled crosses, and it does so in each of three rounds.
    const std::string name = "ordinary_memory_first_touched_by_a_kernel SIM_PLATFORM=";
    CHECK(totals_of(name + "hmm").migrations.h2d_bytes == 3 * mib);
    CHECK(totals_of(name + "hmm").migrations.d2h_bytes == 0);
    // The kernel reads and writes one byte in each of 256 pages.
    CHECK(totals_of(name + "grace").remote_bytes == 3 * 256 * 2);
}

TEST_CASE("an array twice the size of the device moves once a pass") {
    const trace::traffic moved = totals_of("two_passes SIM_DEVICE_MEMORY=8M").migrations;
    CHECK(moved.h2d_bytes == 32 * mib);
    CHECK(moved.d2h_bytes == 24 * mib);
    CHECK(totals_of("two_passes").migrations.h2d_bytes == 16 * mib);
}

TEST_CASE("it does so within one launch too, whether a thread or a later wave comes back") {
    for (const std::string name : {"two_passes_by_a_loop", "two_passes_by_waves"}) {
        CHECK(totals_of(name + " SIM_DEVICE_MEMORY=8M").migrations.h2d_bytes == 32 * mib);
        CHECK(totals_of(name).migrations.h2d_bytes == 16 * mib);
    }
}

TEST_CASE("a fast ping-pong is traced as thrashing, and ends with the page pinned") {
    const trace::summary totals = totals_of("ping_pong");
    CHECK(totals.thrashing_count > 0);
    CHECK(totals.throttling_count >= 10);
    CHECK(totals.remote_map_count > 0);
    CHECK(totals.migrations.h2d_bytes < 100 * 4096);
}

TEST_CASE("a large prefetch holds the host, unless its stream is busy") {
    const std::vector<trace::record> records = trace_of("two_prefetches");
    const std::vector<trace::hint> hints = all_of<trace::hint>(records);
    const auto length_ns = [&](int i) {
        return hints.at(i).call.end_ns - hints.at(i).call.start_ns;
    };
    // Advice is stamped with the host's time.
    CHECK(hints.at(1).call.start_ns > hints.at(0).call.end_ns - length_ns(0) / 4);
    CHECK(hints.at(3).call.start_ns < hints.at(2).call.start_ns + length_ns(2) / 4);
}

TEST_CASE("a fault on a small allocation moves its neighbour") {
    std::map<std::uint32_t, std::uint64_t> bytes_to_host;
    for (const trace::paging& each : all_of<trace::paging>(trace_of("neighbours"))) {
        if (is_transfer(each.effect) && each.to == trace::cpu)
            bytes_to_host[each.allocation] += each.size_bytes;
    }
    CHECK(bytes_to_host[2] == 8192);
    CHECK(bytes_to_host[1] == 65536 - 8192);
}

TEST_CASE("ReadMostly gives each device one copy") {
    const trace::summary totals = totals_of("table_for_every_device SIM_DEVICES=4");
    CHECK(totals.migrations == trace::traffic{8 * mib, 4, 0, 0, 0});
    CHECK(totals.gpu_faults == 0);
}

TEST_CASE("copies in two streams overlap, and a kernel reads pinned memory in place") {
    const std::vector<trace::record> records = trace_of("overlapped_copies");
    const std::vector<trace::copy> copies = all_of<trace::copy>(records);
    REQUIRE(copies.size() == 2);
    CHECK(copies[0].source_kind == trace::memory_kind::pinned);
    CHECK(copies[1].source.offset_bytes == mib);
    CHECK(copies[1].call.start_ns < copies[0].call.end_ns);
    CHECK(all_of<trace::usage>(records).at(0).remote_bytes == 1);
}

TEST_CASE("the trace says how many of a block's threads wrote to each array") {
    const std::vector<trace::record> records = trace_of("uneven_work");
    std::vector<std::uint32_t> counts;
    for (const trace::usage& each : all_of<trace::usage>(records)) {
        if (each.during != 0) counts.push_back(each.block_writers);
    }
    CHECK(counts == std::vector<std::uint32_t>{1, 5, 32, 1, 3, 32});
    CHECK(all_of<trace::kernel>(records).at(0).shared_writers == 5);
    CHECK(all_of<trace::kernel>(records).at(1).shared_writers == 3);
}

TEST_CASE("failures are injected, and limits refuse an allocation") {
    const auto failure_of = [](const std::string& settings) {
        const trace::failure first = all_of<trace::failure>(trace_of(settings, 1)).at(0);
        return first.function + " " + first.error;
    };
    CHECK(failure_of("neighbours SIM_FAIL=cudaMallocManaged:2") ==
          "cudaMallocManaged cudaErrorMemoryAllocation");
    CHECK(failure_of("round_trip SIM_FAIL=any:2") == "launch cudaErrorUnknown");
    CHECK(failure_of("round_trip SIM_FAIL=launch:9,cudaFree:1:cudaErrorAssert") ==
          "cudaFree cudaErrorAssert");
    CHECK(failure_of("two_passes SIM_HOST_MEMORY=8M") ==
          "cudaMallocManaged cudaErrorMemoryAllocation");
    CHECK(failure_of("two_passes SIM_DEVICE_MEMORY=8M SIM_PLATFORM=kepler") ==
          "cudaMallocManaged cudaErrorMemoryAllocation");
}

TEST_CASE("a setting that is not understood stops the run, and says what would be") {
    for (const std::string setting : {"SIM_PLATFORM=mac", "SIM_DEVICES=9", "SIM_DEVICE_MEMORY=1T",
                                      "SIM_HOST_MEMORY=-1", "SIM_FAIL=malloc", "SIM_FAIL=launch:0",
                                      "SIM_FAIL=launch:1:oops", "SIM_BLOCK_SECONDS=soon"}) {
        const os::process_result ended = bench().run({"count_devices", setting});
        CHECK(ended.status == 64);
        CHECK_THAT(ended.errors, ContainsSubstring(setting + " is not understood. Use "));
    }
    CHECK_THAT(bench().run({"count_devices", "SIM_TRACE=absent/trace"}).errors,
               ContainsSubstring("absent/trace"));
}

TEST_CASE("published counts are reproduced") {
    for (const calibration::experiment& each : calibration::experiments()) {
        CAPTURE(each.id);
        if (!is_slow(each)) CHECK(unexplained_misses(each, simulated(each.id)).empty());
    }
}

TEST_CASE("the same kernel looks far slower on Pascal than on Kepler, until it is prefetched") {
    const double on_kepler_us = *simulated("M7a")[calibration::kernel_us];
    CHECK(*simulated("M1")[calibration::kernel_us] > 10 * on_kepler_us);
    CHECK(*simulated("M2")[calibration::kernel_us] < 2 * on_kepler_us);
}

TEST_CASE("every published figure is reproduced, and the quick counts at -O0 too", "[full]") {
    const workbench unoptimised;
    std::vector<std::string> arguments = {"-O0", "-std=c++20"};
    for (const char* name : {"main.cu", "arrays.cu", "ping_pong.cu", "scattered.cu"})
        arguments.push_back(test_file("../calibration/published") / name);
    unoptimised.simcc(arguments);
    for (calibration::experiment each : calibration::experiments()) {
        CAPTURE(each.id);
        CHECK(unexplained_misses(each, simulated(each.id)).empty());
        if (is_slow(each)) continue;
        each.published[calibration::kernel_us].reset();
        CHECK(
            unexplained_misses(each, calibration::run(unoptimised / "a.out", each).found).empty());
    }
}

TEST_CASE("counts and times are the same in 20 runs, under load", "[full]") {
    for (const calibration::experiment& each : calibration::experiments()) {
        CAPTURE(each.id);
        if (is_slow(each) && each.id != "M10") continue;  // which thrashes
        // Two run at once, and each is the other's load.
        for (int pair = 0; pair < 10; ++pair) {
            std::future<calibration::figures> other =
                std::async(std::launch::async, run_afresh, each);
            CHECK(run_afresh(each) == simulated(each.id));
            CHECK(other.get() == simulated(each.id));
        }
    }
}
