#include "simulator/calibration/experiments.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "system/files.hpp"
#include "system/process.hpp"
#include "trace/file.hpp"
#include "trace/summary.hpp"

namespace calibration {

// docs/simulator-paging.md credits the source of each.
const std::vector<experiment>& experiments() {
    constexpr auto unknown = std::nullopt;
    constexpr double mib = 1024;
    const known_miss batches = {
        {h2d_transfers, gpu_faults},
        "which pages fault in a batch depends on timing, and varies from run to run on a GPU"};
    const known_miss groups = {
        {gpu_faults}, "a GPU's group of faults may serve two arrays, and we count it for each"};
    const known_miss kepler = {
        {h2d_transfers, d2h_transfers, cpu_faults},
        "Kepler's driver is not public, so its transfer sizes are taken from today's"};
    const known_miss thrashing = {{h2d_transfers, d2h_transfers},
                                  "which pages thrash, and so move alone, depends on timing"};
    const known_miss near = {{h2d_kib, d2h_kib, cpu_faults}, "the bytes depend on timing too", 0.1};
    const known_miss scaled = {
        {h2d_kib, d2h_transfers, d2h_kib}, "the published figures are scaled down", 0.01};
    const known_miss old_driver = {
        {h2d_transfers, h2d_kib, d2h_transfers, d2h_kib, cpu_faults, gpu_faults},
        "that old driver rounds the array's last 192 KiB up to 256",
        0.12};

    const machine p100 = {"p100", true};
    const machine t4 = {"t4", true};
    const machine v100 = {"v100", true};
    const machine pascal = {"p100", false};
    const machine recent = {"h100", false};
    const machine k80 = {"p100", false, "kepler"};
    const machine small_pascal = {"p100", false, "linux", "412M"};
    const machine small_recent = {"h100", false, "linux", "488M"};

    // To the GPU: transfers, KiB. To the host: transfers, KiB. Faults: CPU, GPU. Kernel time.
    // clang-format off
    static const std::vector<experiment> all = {
        {"M1", "add two arrays (P100)", "add", p100,
         {146, 8 * mib, 24, 4 * mib, 36, 12, 2119}, {batches}},
        {"M2", "M1, prefetched (P100)", "add_prefetched", p100,
         {4, 8 * mib, 24, 4 * mib, 36, 0, 26.1}},
        {"M3", "M1, filled by a kernel (P100)", "add_filled_on_gpu", p100,
         {0, 0, 24, 4 * mib, 12, 16, 1302}, {batches}},
        {"M4", "M1, launched 100 times (P100)", "add_100_times", p100,
         {174, 8 * mib, 24, 4 * mib, 36, 14, 2060}, {batches}},
        {"M5", "M1 (GTX 1060)", "add", pascal,
         {78, 8 * mib, 24, 4 * mib, 36, 12, 1820}, {batches}},
        {"M5a", "M1, on one thread (GTX 1060)", "add_one_thread", pascal,
         {48, 8 * mib, 24, 4 * mib, 36, 12, 184'000}, {groups}},
        {"M5b", "M1, on one block (GTX 1060)", "add_one_block", pascal,
         {48, 8 * mib, 24, 4 * mib, 36, 12, 3090}, {groups}},
        {"M6", "four arrays, three used (P100)", "four_arrays", p100,
         {270, 12 * mib, 24, 4 * mib, 60, 22, unknown}, {batches}},
        {"M7", "M6 (K80)", "four_arrays", k80,
         {12, 16 * mib, 140, 20 * mib, 70, unknown, unknown}, {kepler}},
        {"M7a", "M1 (K80)", "add", k80,
         {6, 8 * mib, 102, 12 * mib, 51, unknown, 93.5}, {kepler}},
        {"M8", "three small buffers, prefetched (T4)", "small_buffers", t4,
         {2, 512, 13, 1 * mib, 9, 1, 236}},
        {"M8a", "M8, with ReadMostly (T4)", "small_buffers_read_mostly", t4,
         {2, 512, 1, 256, 4, 1, 339}},
        {"M9", "128 MiB, by a grid-stride loop (GPU not known)", "large_array", pascal,
         {2003, unknown, 768, unknown, unknown, unknown, 44'400}, {batches}},
        {"M9a", "M9, prefetched both ways", "large_array_prefetched", pascal,
         {64, unknown, 64, unknown, unknown, unknown, 547}},
        {"M10", "n-body: host and kernel take turns (GPU not known)", "n_body", recent,
         {13, 960, 81, 1056, unknown, unknown, unknown}, {thrashing, near}},
        {"M10a", "M10, on one block", "n_body_one_block", recent,
         {36, 1152, 54, 1280, unknown, unknown, unknown}, {thrashing}},
        {"M10b", "M10, on one thread", "n_body_one_thread", recent,
         {36, 1152, 40, 1280, unknown, unknown, unknown}},
        {"M10c", "M10, prefetched both ways", "n_body_prefetched", recent,
         {10, 960, 10, 960, unknown, unknown, unknown}},
        {"M11", "30 sums into a managed scalar (V100; array at 1/64)", "scalar_sum", v100,
         {76, 32 * mib + 1920, 75, 32 * mib + 1860, 126, 30, unknown}},
        {"M11a", "M11, prefetched to the host before it is filled", "scalar_sum_populated", v100,
         {76, 32 * mib + 1920, 76, 32 * mib + 1864, 30, 30, unknown}},
        {"M11b", "M11a, with ReadMostly", "scalar_sum_read_mostly", v100,
         {76, 32 * mib + 1920, 60, 1864, 30, 30, unknown}},
        {"M12", "one thread hops between regions (GTX 1080 Ti)", "hops", pascal,
         {13, 2 * mib, 12, 448, 12, 6, 549.5}},
        {"M12a", "M12, into a last block of 192 KiB", "hops_into_tail", pascal,
         {18, 2304, 20, 704, 18, 9, 702.8}, {old_driver}},
        {"M13", "8 random pages of each block (RTX 5070 Ti)", "sparse_8", recent,
         {unknown, 245'888, unknown, 0, unknown, unknown, unknown}, {near}},
        {"M13a", "1 page of each, oversubscribed 1.6 times (at 1/32)", "sparse_1", small_recent,
         {unknown, 129'764, unknown, 114'206, 2304, unknown, unknown}, {near}},
        {"M13b", "M13a, with 64 pages of each", "sparse_64", small_recent,
         {unknown, 2304 * mib, unknown, 1818 * mib, 2304, unknown, unknown}, {scaled}},
        {"M14", "205 arrays, oversubscribed twice (GTX 1080 Ti, at 1/25)", "accumulate", small_pascal,
         {400'162, 8'477'154, 3933, 8'054'456, 2472, 15'443, unknown}, {batches, scaled}}};
    // clang-format on
    return all;
}

result run(const std::filesystem::path& program, const experiment& chosen) {
    const os::scratch_folder folder;
    const std::string path = folder / "trace";
    os::process_options options = {
        .environment = {{"SIM_GPU", chosen.machine.card},
                        {"SIM_PLATFORM", chosen.machine.platform},
                        {"SIM_DEVICE_MEMORY", chosen.machine.device_memory},
                        {"SIM_TRACE", path},
                        {"GPU_TRACE", path}}};
    for (const char* name : {"SIM_HOST_MEMORY", "SIM_FAIL", "SIM_COUNTS"}) {
        options.environment[name] = std::nullopt;
    }
    const os::process_result ended = os::run({program, chosen.program}, options);
    if (ended.status != 0) throw std::runtime_error(chosen.id + " failed: " + ended.errors);

    trace::summary totals;
    double longest_us = 0;
    trace::for_each_record(path, [&](const trace::record& next) {
        totals.add(next);
        if (const auto* kernel = std::get_if<trace::kernel>(&next)) {
            longest_us = std::max(longest_us, 1e-3 * (kernel->call.end_ns - kernel->call.start_ns));
        }
    });
    result taken = {totals.platform, {}};
    using trace::counter;
    const auto set = [&](metric which, counter source, double value) {
        if (totals.observed.has(source)) taken.found.at(which) = value;
    };
    const trace::traffic& moved = totals.migrations;
    set(h2d_transfers, counter::h2d_migrations, moved.h2d_transfers);
    set(h2d_kib, counter::h2d_migrations, moved.h2d_bytes / 1024.0);
    set(d2h_transfers, counter::d2h_migrations, moved.d2h_transfers);
    set(d2h_kib, counter::d2h_migrations, moved.d2h_bytes / 1024.0);
    set(cpu_faults, counter::cpu_faults, totals.cpu_faults);
    set(gpu_faults, counter::gpu_faults, totals.gpu_faults);
    // CUPTI gives times of zero to a kernel that it could not time.
    if (longest_us > 0) set(kernel_us, counter::kernels, longest_us);
    if (!std::ranges::all_of(taken.found, [](const auto& each) { return each.has_value(); }))
        taken.notes = totals.observed.notes();
    if (longest_us == 0 && totals.kernel_count != 0)
        taken.notes.emplace_back("No kernel was timed");
    return taken;
}

std::vector<metric> unexplained_misses(const experiment& chosen, const figures& simulated) {
    std::vector<metric> misses;
    for (const metric count :
         {h2d_transfers, h2d_kib, d2h_transfers, d2h_kib, cpu_faults, gpu_faults}) {
        const std::optional<double>& wanted = chosen.published[count];
        if (!wanted || wanted == simulated[count]) continue;
        const bool is_known = std::ranges::any_of(chosen.misses, [&](const known_miss& known) {
            return std::ranges::count(known.metrics, count) != 0 &&
                   (!known.tolerance ||
                    std::abs(simulated[count].value_or(0) - *wanted) <= *known.tolerance * *wanted);
        });
        if (!is_known) misses.push_back(count);
    }
    if (const std::optional<double>& wanted_us = chosen.published[kernel_us];
        wanted_us && chosen.machine.is_same_card) {
        const double ratio = simulated[kernel_us].value_or(0) / *wanted_us;
        if (ratio > max_time_factor || ratio < 1 / max_time_factor) misses.push_back(kernel_us);
    }
    return misses;
}

}  // namespace calibration
