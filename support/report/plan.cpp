// Both files hold a title, a version and then quoted texts, one a line.

#include "report/plan.hpp"

#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "report/csv.hpp"
#include "report/runner.hpp"
#include "system/files.hpp"

namespace report {
namespace {

namespace fs = std::filesystem;
using texts = std::vector<std::string>;

std::string first_line() {
    return "profile " + std::to_string(plan_format_version);
}

void write_texts(const fs::path& file, const texts& all) {
    std::ostringstream lines;
    lines << first_line() << '\n';
    for (const std::string& each : all) lines << std::quoted(each) << '\n';
    os::write_file(file, lines.str());
}

texts read_texts(const fs::path& file) {
    std::istringstream lines(os::read_file(file));
    std::string title;
    std::getline(lines, title);
    texts all;
    for (std::string each; lines >> std::quoted(each);) all.push_back(each);
    if (title != first_line() || all.empty()) {
        throw std::runtime_error(file.string() +
                                 " is damaged or of another version. Plan the profile again");
    }
    return all;
}

// In the words of a workload, so that read_figures can read them back.
std::string as_printed(const printed_figures& figures) {
    std::ostringstream text;
    text << std::setprecision(17) << "Result digest: " << figures.digest << '\n';
    if (figures.kernel_gb_per_second) text << "Kernel: " << *figures.kernel_gb_per_second << '\n';
    if (figures.events_per_second)
        text << "Processed at throughput " << *figures.events_per_second << '\n';
    if (figures.seconds) text << "Time: " << *figures.seconds;
    if (const auto& range = figures.spread) {
        text << " median of " << range->trials << " from " << range->least_seconds << " to "
             << range->most_seconds;
    }
    return text.str();
}

enum field { command, failure, figures, remarks, why_uncounted, counted, field_count };

run kept_run(const job& task, const fs::path& folder) {
    const fs::path file = file_for(task, folder, ".run");
    if (!fs::exists(file)) throw std::runtime_error("it left no result");
    const texts kept = read_texts(file);
    if (kept.size() != field_count || kept[command] != command_line(task)) {
        throw std::runtime_error("its result is that of another command");
    }
    run result{.job = task,
               .status = kept[failure].empty() ? status::ok : status::failed,
               .failure = kept[failure],
               .output = os::read_file(file_for(task, folder, ".log")),
               .remarks = kept[remarks],
               .printed = read_figures(kept[figures]),
               .why_uncounted = kept[why_uncounted]};
    if (kept[counted] == "yes") read_counts(result, file_for(task, folder, ".trace"));
    return result;
}

}  // namespace

void write_plan(const fs::path& folder, std::span<const std::string> words) {
    for (const job& task : parse_jobs(words)) fs::remove(file_for(task, folder, ".run"));
    texts all = {fs::current_path()};
    all.insert(all.end(), words.begin(), words.end());
    write_texts(folder / "plan", all);
}

plan read_plan(const fs::path& folder) {
    if (!fs::exists(folder / "plan")) {
        throw std::runtime_error(folder.string() +
                                 " holds no plan. Write one with make profile-plan");
    }
    const texts all = read_texts(folder / "plan");
    return {all.front(), parse_jobs(std::span(all).subspan(1))};
}

run run_and_keep(const job& task, const fs::path& folder) {
    fs::remove(file_for(task, folder, ".run"));
    run result = run_one(task, folder);
    write_texts(file_for(task, folder, ".run"),
                {command_line(task), result.failure, as_printed(result.printed), result.remarks,
                 result.why_uncounted, result.counts ? "yes" : "no"});
    return result;
}

std::vector<run> gather(std::span<const job> jobs, const fs::path& folder) {
    std::vector<run> runs;
    for (const job& task : jobs) {
        try {
            runs.push_back(kept_run(task, folder));
        } catch (const std::exception& error) {
            runs.push_back({.job = task, .status = status::failed, .failure = error.what()});
        }
    }
    compare_digests(runs);
    return runs;
}

}  // namespace report
