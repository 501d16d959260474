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

void show_that_it_still_runs(std::chrono::seconds elapsed) {
    if (elapsed.count() % 10 != 0) return;
    fmt::print(stderr, "          still running after {} s\n", elapsed.count());
}

// Throws with the reason if the program failed, having added its output to the run's.
os::process_result execute(run& result, const std::vector<std::string>& command,
                           const fs::path& trace_file = {}) {
    os::process_options options{.environment = {{"GPU_TRACE", std::nullopt}},
                                .on_wait = show_that_it_still_runs};
    if (!trace_file.empty()) {
        options.environment[result.job.is_simulated() ? "SIM_TRACE" : "GPU_TRACE"] = trace_file;
    }
    os::process_result process = os::run(command, options);
    result.output += process.output + process.errors;
    if (process.status > 128) {
        throw std::runtime_error(fmt::format("it was stopped by signal {}", process.status - 128));
    }
    if (process.status != 0) {
        throw std::runtime_error(fmt::format("it exited with status {}", process.status));
    }
    if (read_figures(process.output).digest.empty()) {
        throw std::runtime_error("it printed no 'Result digest:' line");
    }
    return process;
}

void simulate(run& result, const fs::path& trace_file) {
    const os::process_result process = execute(result, result.job.command, trace_file);
    read_counts(result, trace_file);
    // Any time that it printed is how long the simulation took.
    result.printed = {.digest = read_figures(process.output).digest};
    result.remarks = process.errors;
}

void time_on_gpu(run& result) {
    std::vector<printed_figures> trials;
    while (std::ssize(trials) < result.job.repeats) {
        const os::process_result process = execute(result, result.job.command);
        trials.push_back(read_figures(process.output));
        if (!trials.back().seconds) throw std::runtime_error("it printed no time");
        if (trials.back().digest != trials.front().digest) {
            throw std::runtime_error("it gave different results from one run to the next");
        }
        result.remarks = process.errors;
    }
    std::ranges::sort(trials, {}, &printed_figures::seconds);
    result.printed = trials[trials.size() / 2];
    if (trials.size() == 1) return;
    result.printed.spread = spread{trials.front().seconds.value_or(0),
                                   trials.back().seconds.value_or(0), result.job.repeats};
}

// Tracing slows a program, so this is a run of its own. The times stand whatever becomes of it.
void count_on_gpu(run& result, const fs::path& trace_file) {
    if (!result.job.trace_arguments) {
        result.why_uncounted = "this CUDA toolkit has no CUPTI. Install it, or set CUPTI_DIR";
        return;
    }
    std::vector<std::string> command = result.job.command;
    command.insert(command.end(), result.job.trace_arguments->begin(),
                   result.job.trace_arguments->end());
    try {
        const std::string errors = execute(result, command, trace_file).errors;
        constexpr std::string_view refusal = "GPU_TRACE: ";
        if (const std::size_t at = errors.find(refusal); at != std::string::npos) {
            const std::size_t start = at + refusal.size();
            result.why_uncounted = errors.substr(start, errors.find('\n', start) - start);
            return;
        }
        read_counts(result, trace_file);
    } catch (const std::exception& error) {
        result.why_uncounted = fmt::format("under CUPTI, {}", error.what());
    }
}

int whole_number(const std::string& setting, const std::string& text) {
    const double value = number_after(text, "").value_or(-1);
    if (value >= 0 && value <= 1000 && value == static_cast<int>(value))
        return static_cast<int>(value);
    throw std::invalid_argument(setting + " takes a whole number up to 1000, not '" + text + "'");
}

// False if `word` is not a setting, and so is the program.
bool apply_setting(job& task, const std::string& word) {
    const std::string name = word.substr(0, word.find('=') + 1);
    const std::string value = word.substr(name.size());
    if (name == "repeats=") {
        task.repeats = whole_number(name, value);
        if (task.repeats % 2 == 0)
            throw std::invalid_argument("repeats= must be odd, so that one run is the median");
    } else if (name == "slack=") {
        task.slack_percent = whole_number(name, value);
    } else if (name == "traced=") {
        auto& arguments = task.trace_arguments.emplace();
        std::istringstream words(value);
        for (std::string each; words >> each;) arguments.push_back(each);
    } else {
        return false;
    }
    return true;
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
        job task = {part[1], part[2], part[3], part[4]};
        auto program = part.begin() + 5;
        while (program + 1 != part.end() && apply_setting(task, *program)) ++program;
        task.command.assign(program, part.end());
        jobs.push_back(task);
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
            const auto trials = number_after(line, "median of ");
            const auto least = number_after(line, " from ");
            const auto most = number_after(line, " to ");
            if (trials && least && most)
                found.spread = spread{*least, *most, static_cast<int>(*trials)};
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

void read_counts(run& result, const fs::path& trace_file) {
    counts found;
    std::string note;
    trace::for_each_record(trace_file, [&](const trace::record& next) {
        found.summary.add(next);
        if (const auto* header = std::get_if<trace::header>(&next)) {
            found.platform = header->platform;
            note = header->note;
        } else if (const auto* usage = std::get_if<trace::usage>(&next)) {
            found.remote_bytes += usage->remote_bytes;
        }
    });
    result.counts = found;
    result.why_uncounted = note;
}

run run_one(const job& task, const fs::path& folder) {
    const fs::path trace_file = file_for(task, folder, ".trace");
    fs::create_directories(trace_file.parent_path());
    // Or a run that writes none would be taken to have written these.
    fs::remove(trace_file);
    fs::remove(file_for(task, folder, ".perfetto.json"));

    run result{.job = task};
    try {
        if (task.is_simulated()) {
            simulate(result, trace_file);
        } else {
            time_on_gpu(result);
            count_on_gpu(result, trace_file);
        }
    } catch (const std::exception& error) {
        result = {.job = task,
                  .status = status::failed,
                  .failure = error.what(),
                  .output = result.output};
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
