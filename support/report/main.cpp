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
#include "report/html/report.hpp"
#include "report/plan.hpp"
#include "report/runner.hpp"
#include "report/table.hpp"
#include "system/files.hpp"

namespace {

namespace fs = std::filesystem;
using words = std::span<const std::string>;

constexpr auto usage = R"(usage: profile FOLDER RUN...           do the runs, and write the results
       profile compare FOLDER RUN...   the same, then compare each GPU run with the simulator's
       profile plan FOLDER RUN...      only write the runs down, for these three:
       profile list FOLDER             number, back end, expected seconds and name of each
       profile run FOLDER N            do one
       profile gather FOLDER           write the results of those that are done
  A RUN is --run STAGE WORKLOAD VARIANT sim|gpu COMMAND...; `make profile` writes them for you.
)";

void print_failure(const report::run& failed, const fs::path& folder) {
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

// An interrupted profile must not leave an earlier one to be taken for its results.
void forget_results(const fs::path& folder) {
    fs::remove(folder / "results.csv");
    fs::remove(folder / "report.html");
}

std::vector<report::section> sections_of(const std::vector<report::run>& runs,
                                         const fs::path& folder) {
    std::vector<report::section> sections;
    for (const report::group& members : report::groups_of(runs)) {
        const report::job& task = members.front()->job;
        report::section& part = sections.emplace_back();
        part.title = fmt::format("{} {}{}", task.stage, task.workload,
                                 task.is_simulated() ? "" : " on the GPU");
        for (const report::run* each : members) {
            part.runs.push_back({*each,
                                 each->counts ? report::file_for(each->job, folder, ".trace") : "",
                                 report::file_for(each->job, folder, ".perfetto.json")});
        }
    }
    return sections;
}

// Each of these returns whether all went well.

bool publish(const std::vector<report::run>& runs, const fs::path& folder) {
    fmt::print("\n{}", report::to_tables(runs));
    for (const report::run& each : runs) {
        if (each.status == report::status::failed) print_failure(each, folder);
    }
    os::write_file(folder / "results.csv", report::to_csv(runs));

    const auto good = std::ranges::count(runs, report::status::ok, &report::run::status);
    const std::string passed = fmt::format("{} of {} runs passed", good, runs.size());
    fmt::print("\n{}. Wrote {}\n", passed, (folder / "results.csv").string());
    report::write_report(folder, "make profile: " + passed, sections_of(runs, folder));
    fmt::print("Open {} to see where the bytes went.\n", (folder / "report.html").string());
    return good == std::ssize(runs);
}

// One direction of one workload.
bool compare_bytes(const report::job& task, const char* way, std::uint64_t simulated,
                   std::uint64_t measured, int slack_percent) {
    const std::uint64_t gap = std::max(simulated, measured) - std::min(simulated, measured);
    const bool agrees = 100 * gap <= slack_percent * simulated;
    const std::string within = fmt::format("within {}%", slack_percent);
    fmt::print("  {:<16}{:<9}{:>14}{:>14}  {}\n", task.workload, way, simulated, measured,
               gap == 0 ? "equal"
               : agrees ? within
                        : "DIFFERENT");
    return agrees;
}

bool compare(const std::vector<report::run>& runs) {
    fmt::print("\n  {:<25}{:>14}{:>14}\n", "bytes", "simulated", "measured");
    bool all_agree = true;
    for (const report::run& real : runs) {
        const report::job& task = real.job;
        if (task.is_simulated()) continue;
        const auto twin = std::ranges::find_if(runs, [&](const report::run& other) {
            return other.job.is_simulated() && other.job.workload == task.workload &&
                   other.job.variant == task.variant;
        });
        if (twin == runs.end() || !twin->has_bytes() || !real.has_bytes()) {
            fmt::print("  {:<16}NOT COMPARED, for lack of counts; see above\n", task.workload);
            all_agree = false;
            continue;
        }
        const trace::traffic simulated = twin->totals().total;
        const trace::traffic measured = real.totals().total;
        all_agree &= compare_bytes(task, "to GPU", simulated.h2d_bytes, measured.h2d_bytes, 0);
        all_agree &= compare_bytes(task, "to host", simulated.d2h_bytes, measured.d2h_bytes,
                                   task.slack_percent);
    }
    return all_agree;
}

bool run_now(const fs::path& folder, words listed, bool then_compare) {
    const std::vector<report::job> jobs = report::parse_jobs(listed);
    forget_results(folder);
    const std::vector<report::run> runs = report::run_all(jobs, folder);
    const bool all_passed = publish(runs, folder);
    return (!then_compare || compare(runs)) && all_passed;
}

bool list(const fs::path& folder) {
    int number = 0;
    for (const report::job& task : report::read_plan(folder).jobs) {
        fmt::print("{}\t{}\t{}\t{} {} on {}\n", ++number, task.backend,
                   task.is_simulated() ? 30 : 120, task.workload, task.variant, task.backend);
    }
    return true;
}

bool run_task(const fs::path& folder, const std::string& number) {
    const report::plan planned = report::read_plan(folder);
    fs::current_path(planned.root);
    for (std::size_t i = 0; i < planned.jobs.size(); ++i) {
        if (std::to_string(i + 1) != number) continue;
        const report::run done = report::run_and_keep(planned.jobs[i], folder);
        if (done.status == report::status::failed) print_failure(done, folder);
        return done.status == report::status::ok;
    }
    throw std::invalid_argument(
        fmt::format("the plan has runs 1 to {}, and no '{}'", planned.jobs.size(), number));
}

bool gather(const fs::path& folder) {
    const report::plan planned = report::read_plan(folder);
    // The traces name their sources from there.
    const fs::path found = fs::equivalent(planned.root, ".") ? folder : fs::absolute(folder);
    fs::current_path(planned.root);
    return publish(report::gather(planned.jobs, found), found);
}

// Nothing if the command line is not one of the usage's.
std::optional<bool> obey(words all) {
    if (all.size() < 2) return std::nullopt;
    if (all[1].starts_with("--")) return run_now(all[0], all.subspan(1), false);
    const std::string& command = all[0];
    const fs::path folder = all[1];
    const words rest = all.subspan(2);
    if (command == "compare" && !rest.empty()) return run_now(folder, rest, true);
    if (command == "list" && rest.empty()) return list(folder);
    if (command == "run" && rest.size() == 1) return run_task(fs::absolute(folder), rest[0]);
    if (command == "gather" && rest.empty()) return gather(folder);
    if (command != "plan" || rest.empty()) return std::nullopt;
    report::write_plan(folder, rest);
    forget_results(folder);
    return true;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::optional<bool> went_well = obey(std::vector<std::string>(argv + 1, argv + argc));
    if (went_well) return *went_well ? EXIT_SUCCESS : EXIT_FAILURE;
    std::fputs(usage, stderr);
    return 2;
} catch (const std::exception& error) {
    std::fflush(stdout);
    fmt::print(stderr, "profile: {}\n", error.what());
    return EXIT_FAILURE;
}
