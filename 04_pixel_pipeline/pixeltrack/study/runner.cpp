#include <cstdlib>

#include "report/profile/program.hpp"
#include "study/study.hpp"
#include "system/files.hpp"
#include "trace/file.hpp"
#include "trace/marks.hpp"

namespace study {
namespace {

// pixeltrack would spread its streams over every GPU that it can see, and the paper used one.
std::string first_visible_gpu() {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    const std::string list = visible != nullptr ? visible : "0";
    return list.substr(0, list.find(','));
}

std::vector<report::trial> run_program(const task& work, const os::process_options& options,
                                       outcome& result, std::string& log) {
    std::vector<report::trial> trials = report::run_trials(work.command, work.trials, options, log);
    const report::trial& last = trials.back();
    result.digest = last.printed.digest;
    result.note = last.errors.substr(0, last.errors.find('\n'));
    return trials;
}

void measure(const task& work, outcome& result, std::string& log) {
    const os::process_options one_gpu{
        .environment = {{"CUDA_VISIBLE_DEVICES", first_visible_gpu()}}};
    for (const report::trial& each : run_program(work, one_gpu, result, log)) {
        const double throughput = each.printed.events_per_second.value_or(0);
        if (!(throughput > 0)) throw std::runtime_error("it printed no throughput");
        result.events_per_second.push_back(throughput);
        result.machine = report::between(each.output, "Running on ", " with ");
    }
}

// The throughput that the program prints is the simulator's own, so everything comes from the
// trace, between the marks that pixeltrack sets round its timed events.
void simulate(const task& work, outcome& result, std::string& log) {
    const os::scratch_folder scratch;
    const std::string trace_file = scratch / "trace";
    run_program(work, {.environment = {{"SIM_TRACE", trace_file}, {"SIM_DEVICES", "1"}}}, result,
                log);

    trace::summary timed;
    std::vector<std::uint64_t> marks_ns;
    trace::for_each_record(trace_file, [&](const trace::record& next) {
        const auto* mark = std::get_if<trace::range>(&next);
        if (const auto* header = std::get_if<trace::header>(&next)) {
            result.machine =
                "the simulator's " + header->card + " (platform " + header->platform + ")";
        } else if (mark != nullptr &&
                   (mark->name == trace::clock_starts || mark->name == trace::clock_stops)) {
            marks_ns.push_back(mark->call.start_ns);
        } else if (marks_ns.size() == 1) {
            timed.add(next);
            if (std::holds_alternative<trace::allocation>(next)) {
                result.note = "memory was still being allocated after the warm-up";
            }
        }
    });
    if (marks_ns.size() != 2 || marks_ns[1] <= marks_ns[0]) {
        throw std::runtime_error("its trace does not mark the timed events");
    }

    const double events = work.timed_events;
    result.events_per_second = {1e9 * events / (marks_ns[1] - marks_ns[0])};
    result.per_event = {{"cpu_faults", timed.cpu_faults / events},
                        {"gpu_faults", timed.gpu_faults / events},
                        {"h2d_bytes", timed.total.h2d_bytes / events},
                        {"d2h_bytes", timed.total.d2h_bytes / events},
                        {"remote_bytes", timed.remote_bytes / events}};
}

}  // namespace

outcome run_task(const task& work, std::string& log) try {
    outcome result{.status = "ok"};
    (work.is_simulated() ? simulate : measure)(work, result, log);
    return result;
} catch (const std::exception& error) {
    return {.status = "failed", .note = error.what()};
}

}  // namespace study
