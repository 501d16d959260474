#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "report/profile/plan.hpp"
#include "report/profile/program.hpp"
#include "system/files.hpp"

namespace report {
namespace {

namespace fs = std::filesystem;

void show_that_it_still_runs(std::chrono::seconds elapsed) {
    if (elapsed.count() % 10 != 0) return;
    fmt::print(stderr, "          still running after {} s\n", elapsed.count());
}

std::vector<trial> execute(run& result, const std::vector<std::string>& command, int count,
                           const fs::path& trace_file = {}) {
    os::process_options options{.on_wait = show_that_it_still_runs};
    if (!trace_file.empty()) {
        options.environment[result.task.is_simulated() ? "SIM_TRACE" : "GPU_TRACE"] = trace_file;
    }
    return run_trials(command, count, options, result.output);
}

void simulate(run& result, const fs::path& trace_file) {
    const trial done = execute(result, result.task.command, 1, trace_file).front();
    result.counts = trace::summarise(trace_file);
    // Any time that it printed is how long the simulation took.
    result.printed = {.digest = done.printed.digest, .size = done.printed.size};
    result.remarks = done.errors;
}

void time_on_gpu(run& result) {
    std::vector<trial> trials = execute(result, result.task.command, result.task.repeats);
    const auto seconds = [](const trial& each) {
        if (!each.printed.seconds) throw std::runtime_error("it printed no time");
        return *each.printed.seconds;
    };
    result.remarks = trials.back().errors;
    std::ranges::sort(trials, {}, seconds);
    const spread range = {seconds(trials.front()), seconds(trials.back()), result.task.repeats};
    result.printed = trials[trials.size() / 2].printed;
    if (trials.size() > 1) result.printed.spread = range;
}

// Tracing slows a program, so this is a run of its own. The times stand whatever becomes of it.
void count_on_gpu(run& result, const fs::path& trace_file) {
    if (!result.task.trace_arguments) {
        result.why_uncounted = "this CUDA toolkit has no CUPTI. Install it, or set CUPTI_DIR";
        return;
    }
    std::vector<std::string> command = at_size_of(result.printed, result.task.command);
    command.insert(command.end(), result.task.trace_arguments->begin(),
                   result.task.trace_arguments->end());
    try {
        const std::string errors = execute(result, command, 1, trace_file).front().errors;
        result.why_uncounted = between(errors, "GPU_TRACE: ", "\n");
        if (result.why_uncounted.empty()) result.counts = trace::summarise(trace_file);
    } catch (const std::exception& error) {
        result.why_uncounted = fmt::format("under CUPTI, {}", error.what());
    }
}

run kept_run(const task& work, const std::optional<tasks::json>& kept, const fs::path& folder) {
    if (!kept) throw std::runtime_error("it left no result");
    run result{.task = work,
               .status = kept->at("failure") == "" ? status::ok : status::failed,
               .failure = kept->at("failure"),
               .output = os::read_file(file_for(work, folder, ".log")),
               .remarks = kept->at("remarks"),
               .printed = read_figures(kept->at("figures").get<std::string>()),
               .why_uncounted = kept->at("why_uncounted")};
    if (kept->at("is_counted")) result.counts = trace::summarise(file_for(work, folder, ".trace"));
    return result;
}

// Nothing says which side of a disagreement is right, so both are marked.
void compare_digests(std::vector<run>& runs) {
    for (run& each : runs) {
        const auto disagrees = [&](const run& other) {
            return other.status != status::failed && other.task.is_comparable_with(each.task) &&
                   other.printed.digest != each.printed.digest;
        };
        if (each.status == status::ok && std::ranges::any_of(runs, disagrees)) {
            each.status = status::differs;
        }
    }
}

}  // namespace

tasks::json run_task(const task& work, const fs::path& folder) {
    const fs::path trace_file = file_for(work, folder, ".trace");
    fs::create_directories(trace_file.parent_path());
    // Or a run that writes none would be taken to have written these.
    for (const char* extension : {".trace", ".perfetto.json"})
        fs::remove(file_for(work, folder, extension));

    run result{.task = work};
    try {
        if (work.is_simulated()) {
            simulate(result, trace_file);
        } else {
            time_on_gpu(result);
            count_on_gpu(result, trace_file);
        }
    } catch (const std::exception& error) {
        result = {.task = work,
                  .status = status::failed,
                  .failure = error.what(),
                  .output = result.output};
    }
    os::write_file(file_for(work, folder, ".log"), result.output);
    return {{"failure", result.failure},
            {"figures", as_printed(result.printed)},
            {"remarks", result.remarks},
            {"why_uncounted", result.why_uncounted},
            {"is_counted", result.counts.has_value()}};
}

task at_settled_size(task work, std::span<const task> all, const tasks::store& home) {
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!all[i].is_comparable_with(work)) continue;
        try {
            const std::optional<tasks::json> kept = home.read_result(std::to_string(i + 1));
            const std::string figures = kept ? kept->value("figures", "") : "";
            work.command = at_size_of(read_figures(figures), work.command);
        } catch (const tasks::damaged_file&) {
            continue;  // that task will be run again
        }
    }
    return work;
}

std::vector<run> gather(std::span<const task> all, const tasks::store& home) {
    std::vector<run> runs;
    for (const task& work : all) {
        try {
            const std::string key = std::to_string(runs.size() + 1);
            runs.push_back(kept_run(work, home.read_result(key), home.path()));
        } catch (const std::exception& error) {
            runs.push_back({.task = work, .status = status::failed, .failure = error.what()});
        }
    }
    compare_digests(runs);
    return runs;
}

}  // namespace report
