// No GPU is involved: the records are built from the structures of the CUPTI that is installed.

#include <catch2/matchers/catch_matchers_vector.hpp>
#include <map>

#include "testing/testing.hpp"
#include "trace/cupti/collector.hpp"
#include "trace/file.hpp"
#include "trace/summary.hpp"

using namespace trace;

namespace {

// What this release really sends, which is not always what the decoder casts to.
#if CUPTI_API_VERSION >= 130000
using newest_kernel = CUpti_ActivityKernel10;
#else
using newest_kernel = CUpti_ActivityKernel9;
#endif
#if CUPTI_API_VERSION >= 26
using newest_copy = CUpti_ActivityMemcpy6;
using newest_counter = CUpti_ActivityUnifiedMemoryCounter3;
#else
using newest_copy = CUpti_ActivityMemcpy5;
using newest_counter = CUpti_ActivityUnifiedMemoryCounter2;
#endif

constexpr std::uint64_t start_ns = 1000;

template <typename Activity>
std::optional<record> decoded(const Activity& activity) {
    return decode_activity(reinterpret_cast<const CUpti_Activity&>(activity), start_ns);
}

template <typename Counter>
std::optional<record> counted(CUpti_ActivityUnifiedMemoryCounterKind kind, std::uint64_t value,
                              std::uint32_t flags = 0) {
    Counter activity = {};
    activity.kind = CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER;
    activity.counterKind = kind;
    activity.value = value;
    activity.start = start_ns + 50;
    activity.srcId = 2;
    activity.dstId = 3;
    activity.flags = flags;
    return decoded(activity);
}

template <typename Counter>
void check_counters() {
    const record upload =
        *counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD, 4096,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER);
    const record download =
        *counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH, 8192,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_EVICTION);
    CHECK(std::get<paging>(upload).cause == paging_cause::prefetch);
    CHECK(std::get<paging>(upload).to == 3);
    CHECK(std::get<paging>(upload).time_ns == 50);
    CHECK(std::get<paging>(download).cause == paging_cause::eviction);
    CHECK(std::get<paging>(download).from == 2);
    CHECK_FALSE(counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_UNKNOWN, 1));
    const record thrashing =
        *counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING, 512);
    CHECK(std::get<driver_event>(thrashing).kind == driver_event_kind::thrashing);
    CHECK(std::get<driver_event>(thrashing).size_bytes == 512);

    const std::uint64_t program_counter = 0x55aa00001234;
    summary totals;
    totals.add(upload);
    totals.add(download);
    totals.add(*counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT,
                                 program_counter));
    totals.add(*counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT, 5));
    totals.add(
        *counted<Counter>(CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD, 64));
    CHECK(totals.migrations == traffic{4096, 1, 8192, 1, 64});
    CHECK(totals.cpu_faults == 1);
    CHECK(totals.gpu_faults == 1);  // one group, of five faults
}

// Runs a program that has the real recorder, with a mock of CUPTI that `misbehaves` in some way.
class traced_run {
public:
    explicit traced_run(const std::string& misbehaves, const std::string& managed = "on") {
        const auto mock = testing::build_folder() / "mock_cupti";
        result =
            os::run({mock / "program"}, {.environment = {{"LD_LIBRARY_PATH", mock},
                                                         {"NVTX_INJECTION64_PATH", std::nullopt},
                                                         {"GPU_TRACE", folder_ / "trace"},
                                                         {"MANAGED", managed},
                                                         {"MOCK_CUPTI", misbehaves}}});
    }

    std::vector<record> records() const { return read(folder_ / "trace"); }
    summary totals() const { return summarise(folder_ / "trace"); }

    os::process_result result;

private:
    os::scratch_folder folder_;
};

}  // namespace

TEST_CASE("unified-memory counters decode in their old form and their newest") {
    check_counters<CUpti_ActivityUnifiedMemoryCounter2>();
    check_counters<newest_counter>();
}

TEST_CASE("a kernel keeps its bare name, its shape and its times") {
    newest_kernel activity = {};
    activity.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    activity.name = "_ZN12_GLOBAL__N_15scaleIiEEvPT_";
    activity.gridX = 40;
    activity.blockY = 8;
    activity.streamId = 7;
    activity.start = start_ns + 10;
    activity.end = start_ns + 30;
    const auto launch = std::get<kernel>(*decoded(activity));
    CHECK(launch.name == "scale");
    CHECK(launch.grid[0] == 40);
    CHECK(launch.block[1] == 8);
    CHECK(launch.call.stream == 7);
    CHECK(launch.call.end_ns - launch.call.start_ns == 20);

    activity.name = "f";  // extern "C", and not the type float
    CHECK(std::get<kernel>(*decoded(activity)).name == "f");
}

TEST_CASE("a copy keeps its direction and its kinds of memory") {
    newest_copy activity = {};
    activity.kind = CUPTI_ACTIVITY_KIND_MEMCPY;
    activity.copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH;
    activity.srcKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC;
    activity.dstKind = CUPTI_ACTIVITY_MEMORY_KIND_PINNED;
    activity.deviceId = 1;
    activity.bytes = 100;
    const auto copied = std::get<copy>(*decoded(activity));
    CHECK(copied.from == 1);
    CHECK(copied.to == cpu);
    CHECK(copied.size_bytes == 100);
    CHECK(copied.source_kind == memory_kind::device);
    CHECK(copied.destination_kind == memory_kind::pinned);
}

TEST_CASE("a program is traced from outside, in order of time and by allocation") {
    const traced_run run("");
    CHECK(run.result.status == 3);  // the program's own
    CHECK_THAT(run.result.output,
               ContainsSubstring("NVTX goes to /") && ContainsSubstring("libcupti.so"));
    const std::vector<record> records = run.records();
    CHECK(std::get<header>(records.at(0)).platform == "Mock GPU");
    CHECK(std::holds_alternative<allocation>(records.at(1)));
    CHECK(run.totals().total == traffic{1000 + 65536, 2, 0, 0, 0});

    // One migration covers two small allocations and the space after them.
    const std::vector<paging> parts = all_of<paging>(records);
    REQUIRE(parts.size() == 2);
    CHECK(parts[0].allocation == 1);
    CHECK(parts[1].allocation == 2);
    CHECK(parts[1].size_bytes == 512);
    CHECK(parts[1].extents == std::vector<extent>{{0, 512}});
    CHECK(all_of<faults>(records).at(0).allocation == 1);
    CHECK(all_of<release>(records).at(0).allocation == 2);

    const range trial = all_of<range>(records).at(0);
    CHECK(trial.name == "trial");
    CHECK(trial.call.end_ns - trial.call.start_ns == 60);
}

TEST_CASE("without unified-memory counters the copies remain, and the header says why") {
    for (const auto& [misbehaves, managed, reason] :
         {std::array{"no_counters", "on", "mock refusal"}, std::array{"", "off", "MANAGED=off"},
          std::array{"has_silent_counters", "on", "stayed silent"}}) {
        const traced_run run(misbehaves, managed);
        CHECK_FALSE(run.totals().has_paging);
        CHECK(run.totals().total.h2d_bytes == 1000);
        CHECK_THAT(std::get<header>(run.records().at(0)).note, ContainsSubstring(reason));
    }
}

TEST_CASE("thrashing, throttling and remote mappings are asked for, and reach the trace") {
    const traced_run run("");
    CHECK(run.totals().thrashing_count == 1);
    CHECK(run.totals().throttling_count == 1);
    CHECK(run.totals().remote_map_count == 1);
    CHECK(all_of<driver_event>(run.records()).at(0).allocation == 1);
}

TEST_CASE("a kind that is refused or silent is absent, and costs none of the others") {
    const std::map<int, counter> delivered = {
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD, counter::h2d_migrations},
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT, counter::gpu_faults},
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING, counter::thrashing},
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THROTTLING, counter::throttling},
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_REMOTE_MAP, counter::remote_maps}};
    for (const std::string fault : {"lacks_", "cannot_enable_", "is_silent_on_"}) {
        for (int kind = 1; kind <= CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD;
             ++kind) {
            CAPTURE(fault, kind);
            const summary totals = traced_run(fault + std::to_string(kind)).totals();
            for (const auto& [each, name] : delivered)
                CHECK(totals.observed.has(name) == (each != kind));
        }
    }
    const summary totals = traced_run("lacks_8").totals();
    CHECK_THAT(totals.observed.notes(),
               Catch::Matchers::VectorContains(std::string(
                   "Migrations between GPUs were not counted: CUPTI refused: mock refusal")));
}

TEST_CASE("counts that cannot be trusted give a reason and no trace, and the program still runs") {
    for (const auto& [misbehaves, reason] :
         {std::array{"refuses", "GPU_TRACE: CUPTI cannot trace: mock refusal"},
          std::array{"drops", "GPU_TRACE: CUPTI dropped 4 records"},
          std::array{"is_silent", "GPU_TRACE: CUPTI reported no kernel"}}) {
        const traced_run run(misbehaves);
        CHECK(run.result.status == 3);
        CHECK_THAT(run.result.errors, ContainsSubstring(reason));
        CHECK_THROWS(run.records());
    }
}
