// The program behind `make profile`, which chooses the runs and builds their programs.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "report/html/report.hpp"
#include "report/profile/plan.hpp"
#include "report/profile/results.hpp"
#include "report/profile/runner.hpp"
#include "system/files.hpp"
#include "tasks/list.hpp"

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

std::string name_of(const report::task& work) {
    return fmt::format("{} {} on {}", work.workload, work.variant, work.backend);
}

void print_failure(const report::run& failed, const fs::path& folder) {
    constexpr std::size_t most_lines = 20;
    std::vector<std::string> lines;
    std::istringstream output(failed.output);
    for (std::string line; std::getline(output, line);) lines.push_back(line);

    const report::task& work = failed.task;
    fmt::print("\nFAILED  {}: {}\n", name_of(work), failed.failure);
    fmt::print("  Command: {}\n", report::command_line(work.command));
    if (lines.size() > most_lines) {
        fmt::print("  The end of {}:\n", report::file_for(work, folder, ".log").string());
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
        const report::task& work = members.front()->task;
        report::section& part = sections.emplace_back();
        part.title = fmt::format("{} {}{}", work.stage, work.workload,
                                 work.is_simulated() ? "" : " on the GPU");
        for (const report::run* each : members) {
            part.runs.push_back({*each,
                                 each->counts ? report::file_for(each->task, folder, ".trace") : "",
                                 report::file_for(each->task, folder, ".perfetto.json")});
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

// One after another, so that no run disturbs another's times.
bool run_all(const fs::path& folder, words listed, bool then_compare) {
    const std::vector<report::task> all = report::parse_tasks(listed);
    forget_results(folder);
    for (std::size_t i = 0; i < all.size(); ++i) {
        fmt::print(stderr, "  {:>6}  {}\n", fmt::format("{}/{}", i + 1, all.size()),
                   name_of(all[i]));
        report::run_task(all[i], folder);
    }
    const std::vector<report::run> runs = report::gather(all, folder);
    const bool all_passed = publish(runs, folder);
    return (!then_compare || report::compare_counts(runs)) && all_passed;
}

bool list(const fs::path& folder) {
    std::size_t index = 0;
    for (const report::task& work : report::read_plan(folder).tasks)
        tasks::print_line(index++, work.backend, work.is_simulated() ? 30 : 120, name_of(work));
    return true;
}

bool run_one(const fs::path& folder, const std::string& number) {
    const report::plan planned = report::read_plan(folder);
    const report::task& work = planned.tasks[tasks::index_of(number, planned.tasks.size())];
    fs::current_path(planned.root);
    const report::run done = report::run_task(work, folder);
    if (done.status == report::status::failed) print_failure(done, folder);
    return done.status == report::status::ok;
}

bool gather(const fs::path& folder) {
    const report::plan planned = report::read_plan(folder);
    // The traces name their sources from there.
    const fs::path found = fs::equivalent(planned.root, ".") ? folder : fs::absolute(folder);
    fs::current_path(planned.root);
    return publish(report::gather(planned.tasks, found), found);
}

// Nothing if the command line is not one of the usage's.
std::optional<bool> obey(words all) {
    if (all.size() < 2) return std::nullopt;
    if (all[1].starts_with("--")) return run_all(all[0], all.subspan(1), false);
    const std::string& command = all[0];
    const fs::path folder = all[1];
    const words rest = all.subspan(2);
    if (command == "compare" && !rest.empty()) return run_all(folder, rest, true);
    if (command == "list" && rest.empty()) return list(folder);
    if (command == "run" && rest.size() == 1) return run_one(fs::absolute(folder), rest[0]);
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
