// calibrate CSV SIMULATED_PROGRAM [GPU_PROGRAM]: prints published figures beside ours, and saves
// them. Fails if a simulated figure misses for no known reason.

#include <fmt/ranges.h>

#include <cstdio>
#include <stdexcept>

#include "simulator/calibration/experiments.hpp"
#include "system/files.hpp"
#include "text/csv.hpp"

namespace calibration {
namespace {

constexpr auto row_format = "  {:<10}{:>10}{:>9}{:>11}{:>9}{:>9}{:>8}{:>12}\n";

// In the order of `metric`.
constexpr std::array columns = {"h2d_transfers", "h2d_kib",    "d2h_transfers", "d2h_kib",
                                "cpu_faults",    "gpu_faults", "kernel_us"};

// Prints the row too, with a star for a count that differs from the published one.
std::vector<text::cell> row_of(const experiment& chosen, const char* source, const result& row) {
    std::vector<text::cell> csv = {
        {"experiment", chosen.id}, {"source", source}, {"machine", row.machine, true}};
    std::array<std::string, metric_count> cells;
    for (int i = 0; i < metric_count; ++i) {
        const std::optional<double>& value = row.found.at(i);
        const std::string number =
            value ? fmt::format("{:.{}f}", *value, i == kernel_us ? 1 : 0) : "";
        const bool differs = value && chosen.published.at(i) && value != chosen.published.at(i);
        cells.at(i) = (value ? number : "-") + (differs && i != kernel_us ? "*" : " ");
        csv.push_back({columns.at(i), number});
    }
    fmt::print(row_format, source, cells[0], cells[1], cells[2], cells[3], cells[4], cells[5],
               cells[6]);
    for (const std::string& each : row.notes) fmt::print("    {}\n", each);
    csv.push_back({"note", fmt::format("{}", fmt::join(row.notes, ". ")), !row.notes.empty()});
    return csv;
}

int calibrate(const std::string& csv_path, const char* simulated_program, const char* gpu_program) {
    fmt::print("{:12}{:>19}{:>20}{:>17}{:>12}\n", "", "to the GPU ", "to the host ", "faults ",
               "kernel ");
    fmt::print(row_format, "", "transfers ", "KiB ", "transfers ", "KiB ", "CPU ", "GPU ", "us ");
    std::vector<std::vector<text::cell>> rows;
    int miss_count = 0;
    for (const experiment& each : experiments()) {
        fmt::print("{}  {}; SIM_GPU={}\n", each.id, each.description, each.machine.card);
        rows.push_back(row_of(each, "published", {"", each.published}));
        const result simulated = run(simulated_program, each);
        rows.push_back(row_of(each, "simulated", simulated));
        try {
            if (gpu_program != nullptr && each.machine.is_ordinary()) {
                rows.push_back(row_of(each, "measured", run(gpu_program, each)));
            }
        } catch (const std::exception& error) {
            fmt::print("  not measured: {}\n", error.what());
        }
        for (const known_miss& known : each.misses) fmt::print("  * {}\n", known.reason);
        if (!unexplained_misses(each, simulated.found).empty()) {
            fmt::print("  * UNEXPLAINED: the simulator should match here\n");
            ++miss_count;
        }
        std::fflush(stdout);
    }
    os::write_file(csv_path, text::to_csv(rows));
    fmt::print(
        "\nThe simulator's kernel times are modelled, and must be within a factor of {} where it "
        "models the same card.\n{} of {} experiments have an unexplained miss.\n",
        max_time_factor, miss_count, experiments().size());
    fmt::print("Saved in {}.{}\n", csv_path,
               gpu_program != nullptr ? " Please send it to the workbook's maintainers." : "");
    return miss_count == 0 ? 0 : 1;
}

}  // namespace
}  // namespace calibration

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 4) throw std::runtime_error("run it with make calibrate");
    return calibration::calibrate(argv[1], argv[2], argc == 4 ? argv[3] : nullptr);
} catch (const std::exception& error) {
    fmt::print(stderr, "calibrate: {}\n", error.what());
    return 1;
}
