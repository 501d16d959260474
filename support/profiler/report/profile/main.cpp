// The program behind `make profile`: the profile as a job for the task runner. make chooses the
// runs, and builds their programs.

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "report/analysis/wording.hpp"
#include "report/html/report.hpp"
#include "report/profile/plan.hpp"
#include "report/profile/results.hpp"
#include "system/files.hpp"
#include "tasks/tool.hpp"

namespace {

namespace fs = std::filesystem;
using tasks::json;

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

void print_findings(const std::vector<report::run>& runs, const fs::path& folder) {
    std::string text;
    for (const report::run& each : runs) {
        if (!each.counts) continue;
        const std::string costliest =
            report::findings_text(report::file_for(each.task, folder, ".trace"), "",
                                  {.most_findings = 1, .most_lines = 0});
        if (costliest.empty()) continue;
        text += fmt::format("  {} ({})\n{}", name_of(each.task),
                            each.task.is_simulated() ? "modelled" : "measured", costliest);
    }
    if (!text.empty()) fmt::print("\nEach run's costliest finding\n{}", text);
}

// Returns whether all went well.
bool publish(const std::vector<report::run>& runs, const fs::path& folder) {
    fmt::print("\n{}", report::to_tables(runs));
    print_findings(runs, folder);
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

// Each task is one step, whose key is the task's number.
class profile_job : public tasks::job {
public:
    using job::job;

    traits about() const override { return {.kind = "profile", .variable = "PROFILE_DIR"}; }

    // The choices are the runs, after --compare if each on a GPU is to equal the simulator's.
    json make_plan(tasks::words choices) const override {
        const bool compares = !choices.empty() && choices[0] == "--compare";
        const tasks::words runs = choices.subspan(compares ? 1 : 0);
        if (runs.empty()) throw tasks::bad_usage("A profile needs at least one --run.");
        return {{"root", fs::current_path().string()},
                {"compares", compares},
                {"runs", std::vector(runs.begin(), runs.end())},
                {"fingerprint", report::fingerprint_of(report::parse_tasks(runs))}};
    }

    std::vector<tasks::task> adopt(const json& plan) override {
        tasks_ = report::parse_tasks(plan.at("runs").get<std::vector<std::string>>());
        root_ = plan.at("root").get<std::string>();
        compares_ = plan.at("compares");
        std::vector<tasks::task> listed;
        for (const report::task& work : tasks_) {
            const std::string key = std::to_string(listed.size() + 1);
            listed.push_back(
                {name_of(work), !work.is_simulated(), work.is_simulated() ? 30 : 120, {key}});
        }
        return listed;
    }

    void prepare_to_run(tasks::words /*keys*/) override { enter(root_); }

    json run_step(const std::string& key) const override {
        return report::run_task(report::at_settled_size(task_of(key), tasks_, home),
                                fs::absolute(home.path()));
    }

    bool is_final(const json& result) const override { return result.at("failure") == ""; }

    std::string progress(const std::string& key, const json& result) const override {
        return name_of(task_of(key)) +
               (is_final(result) ? "" : "  FAILED: " + result.at("failure").get<std::string>());
    }

    bool gather() override {
        enter(root_);
        const std::vector<report::run> runs = report::gather(tasks_, home);
        const bool all_passed = publish(runs, home.path());
        return (!compares_ || report::compare_counts(runs)) && all_passed;
    }

    std::vector<fs::path> outputs() const override {
        return {home / "results.csv", home / "report.html"};
    }

private:
    const report::task& task_of(const std::string& key) const {
        return tasks_.at(std::stoul(key) - 1);
    }

    std::vector<report::task> tasks_;
    fs::path root_;  // where the commands start, and the traces' sources are named from
    bool compares_ = false;
};

}  // namespace

int main(int argc, char** argv) {
    return tasks::run_tool(std::vector<std::string>(argv + 1, argv + argc), [](tasks::store home) {
        return std::make_unique<profile_job>(std::move(home));
    });
}
