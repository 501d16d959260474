#include "report/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <sstream>
#include <stdexcept>

#include "system/files.hpp"
#include "system/process.hpp"
#include "trace/file.hpp"

namespace report {
namespace {

namespace fs = std::filesystem;

// The word that follows `marker` in `line`, or nothing.
std::string_view word_after(std::string_view line, std::string_view marker) {
    const std::size_t at = line.find(marker);
    if (at == std::string_view::npos) return {};
    const std::string_view rest = line.substr(at + marker.size());
    return rest.substr(0, rest.find(' '));
}

std::optional<double> number_after(std::string_view line, std::string_view marker) {
    const std::string_view word = word_after(line, marker);
    double value = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || stop != word.data() + word.size()) return std::nullopt;
    return value;
}

counts read_counts(const fs::path& trace_file) {
    counts found;
    trace::for_each_record(trace_file, [&](const trace::record& next) {
        found.summary.add(next);
        if (const auto* header = std::get_if<trace::header>(&next)) {
            found.platform = header->platform;
        } else if (const auto* usage = std::get_if<trace::usage>(&next)) {
            found.remote_bytes += usage->remote_bytes;
        }
    });
    return found;
}

void show_that_it_still_runs(std::chrono::seconds elapsed) {
    if (elapsed.count() % 10 != 0) return;
    fmt::print(stderr, "          still running after {} s\n", elapsed.count());
}

// Throws with the reason if the run failed, having kept its output.
void execute(run& result, const fs::path& trace_file) {
    const job& task = result.job;
    os::process_options options{.on_wait = show_that_it_still_runs};
    if (task.is_simulated()) options.environment["SIM_TRACE"] = trace_file.string();

    const os::process_result process = os::run(task.command, options);
    result.output = process.output + process.errors;
    if (process.status > 128) {
        throw std::runtime_error(fmt::format("it was stopped by signal {}", process.status - 128));
    }
    if (process.status != 0) {
        throw std::runtime_error(fmt::format("it exited with status {}", process.status));
    }

    const printed_figures printed = read_figures(process.output);
    if (printed.digest.empty()) throw std::runtime_error("it printed no 'Result digest:' line");
    if (task.is_simulated()) {
        result.counts = read_counts(trace_file);
        // Any time that it printed is how long the simulation took.
        result.printed = {.digest = printed.digest};
    } else {
        if (!printed.seconds) throw std::runtime_error("it printed no time");
        result.printed = printed;
    }
    result.remarks = process.errors;
}

run run_one(const job& task, const fs::path& folder) {
    const fs::path trace_file = file_for(task, folder, ".trace");
    fs::create_directories(trace_file.parent_path());
    fs::remove(trace_file);  // or a run that writes none would get an earlier run's counts

    run result{.job = task};
    try {
        execute(result, trace_file);
    } catch (const std::exception& error) {
        result.status = status::failed;
        result.failure = error.what();
    }
    os::write_file(file_for(task, folder, ".log"), result.output);
    return result;
}

// Nothing says which side of a disagreement is right, so both are marked.
void compare_digests(std::vector<run>& runs) {
    for (run& each : runs) {
        const auto disagrees = [&](const run& other) {
            return other.status != status::failed && other.job.is_comparable_with(each.job) &&
                   other.printed.digest != each.printed.digest;
        };
        if (each.status == status::ok && std::ranges::any_of(runs, disagrees)) {
            each.status = status::differs;
        }
    }
}

}  // namespace

std::vector<job> parse_jobs(std::span<const std::string> words) {
    std::vector<job> jobs;
    for (auto start = words.begin(); start != words.end();) {
        const auto end = std::find(start + 1, words.end(), "--run");
        const std::span<const std::string> part(start, end);
        if (part[0] != "--run" || part.size() < 6) {
            throw std::invalid_argument("expected --run STAGE WORKLOAD VARIANT BACKEND PROGRAM");
        }
        if (part[4] != "sim" && part[4] != "gpu") {
            throw std::invalid_argument("'" + part[4] + "' is not a back end. Use sim or gpu");
        }
        jobs.push_back({part[1], part[2], part[3], part[4], {part.begin() + 5, part.end()}});
        start = end;
    }
    return jobs;
}

printed_figures read_figures(std::string_view output) {
    printed_figures found;
    std::istringstream lines{std::string(output)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("Result digest: ")) {
            found.digest = word_after(line, "digest: ");
        } else if (line.starts_with("Time: ")) {
            found.seconds = number_after(line, "Time: ");
        } else if (line.starts_with("Kernel: ")) {
            found.kernel_gb_per_second = number_after(line, "Kernel: ");
        } else if (line.starts_with("Processed ")) {
            found.seconds = number_after(line, " events in ");
            found.events_per_second = number_after(line, " throughput ");
        }
    }
    return found;
}

fs::path file_for(const job& task, const fs::path& folder, std::string_view extension) {
    return folder / task.backend / fmt::format("{}.{}{}", task.workload, task.variant, extension);
}

std::vector<run> run_all(std::span<const job> jobs, const fs::path& folder) {
    std::vector<run> runs;
    for (const job& task : jobs) {
        fmt::print(stderr, "  {:>6}  {} {} on {}\n",
                   fmt::format("{}/{}", runs.size() + 1, jobs.size()), task.workload, task.variant,
                   task.backend);
        runs.push_back(run_one(task, folder));
    }
    compare_digests(runs);
    return runs;
}

}  // namespace report
