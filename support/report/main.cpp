// The program behind `make profile`, which chooses the runs and builds their programs.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "report/csv.hpp"
#include "report/runner.hpp"
#include "report/table.hpp"
#include "system/files.hpp"

namespace {

void print_failure(const report::run& failed, const std::filesystem::path& folder) {
    constexpr std::size_t most_lines = 20;
    std::vector<std::string> lines;
    std::istringstream output(failed.output);
    for (std::string line; std::getline(output, line);) lines.push_back(line);

    const report::job& task = failed.job;
    fmt::print("\nFAILED  {} {} on {}: {}\n", task.workload, task.variant, task.backend,
               failed.failure);
    fmt::print("  Command: {}\n", report::command_line(task));
    if (lines.size() > most_lines) {
        fmt::print("  The end of {}:\n", report::file_for(task, folder, ".log").string());
        lines.erase(lines.begin(), lines.end() - most_lines);
    }
    for (const std::string& line : lines) fmt::print("  | {}\n", line);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 3) {
        fmt::print(stderr,
                   "usage: profile FOLDER (--run STAGE WORKLOAD VARIANT sim|gpu COMMAND...)...\n"
                   "  `make profile` writes this command line for you.\n");
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    const auto jobs = report::parse_jobs(std::vector<std::string>(argv + 2, argv + argc));

    // An interrupted profile must not leave an earlier one to be taken for its results.
    const std::filesystem::path csv_file = folder / "results.csv";
    std::filesystem::remove(csv_file);

    const std::vector<report::run> runs = report::run_all(jobs, folder);
    fmt::print("\n{}", report::to_tables(runs));
    for (const report::run& each : runs) {
        if (each.status == report::status::failed) print_failure(each, folder);
    }
    os::write_file(csv_file, report::to_csv(runs));

    const auto good = std::ranges::count(runs, report::status::ok, &report::run::status);
    fmt::print("\n{} of {} runs passed. Wrote {}\n", good, runs.size(), csv_file.string());
    return good == std::ssize(runs) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::fflush(stdout);
    fmt::print(stderr, "profile: {}\n", error.what());
    return EXIT_FAILURE;
}
