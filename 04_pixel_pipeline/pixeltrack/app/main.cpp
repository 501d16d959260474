// pixeltrack: reads a data set, runs its events through the pipeline, and says how fast that went.

#include <fmt/format.h>

#include <sys/resource.h>

#include <cstdio>

#include "pixeltrack/app/fit.hpp"
#include "pixeltrack/app/results.hpp"
#include "pixeltrack/io/data_set.hpp"
#include "trace/marks.hpp"

namespace pixeltrack {
namespace {

job timed_job(const options& chosen, std::span<const raw_event> events) {
    job work{.events = events,
             .event_count = chosen.max_events.value_or(events.size()),
             .batch_size = chosen.batch_size,
             .thread_count = chosen.thread_count,
             .skip_modules = chosen.empty};
    if (chosen.minutes) {
        work.event_count = INT64_MAX;
        work.time_limit = std::chrono::duration<double>(60 * *chosen.minutes);
    }
    return work;
}

step_times take_step_times(std::span<const std::unique_ptr<lane>> lanes) {
    step_times sum;
    for (const auto& each : lanes) {
        for (const auto& [step, seconds] : each->take_step_times()) add_time(sum, step, seconds);
    }
    return sum;
}

void print_statistics(const step_times& times, std::uint64_t event_count) {
    fmt::print("Time per event, in microseconds ({}):\n", backend::kind_of_time());
    double total = 0;
    for (const auto& [step, seconds] : times) {
        fmt::print("  {:<9}{:9.1f}\n", step, 1e6 * seconds / event_count);
        total += 1e6 * seconds / event_count;
    }
    fmt::print("  {:<9}{:9.1f}\n", "total", total);

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("Peak memory: {} MiB on the host, {} MiB on the device\n", usage.ru_maxrss >> 10,
               backend::device_memory_bytes() >> 20);
}

bool run(const options& asked) {
    // As in the CMS benchmark, the whole file is in memory before the clock starts.
    const conditions setup = read_conditions(asked.data);
    std::vector<raw_event> events = read_events(asked.data);
    events.resize(std::min(events.size(), asked.file_events.value_or(SIZE_MAX)));
    const options chosen = fitted(asked, events);
    const auto lanes = backend::make_lanes(setup, chosen.lanes, chosen.stream_count);
    results sink(chosen, events.size());

    const job work = timed_job(chosen, events);
    fmt::print("Running on {}: threads {}, streams {}, batch size {}\n",
               backend::description(chosen.lanes), chosen.thread_count, chosen.stream_count,
               chosen.batch_size);
    std::fflush(stdout);

    job warmup = work;
    warmup.event_count = chosen.warmup_events;
    warmup.time_limit = std::nullopt;
    run_job(warmup, lanes, sink);
    sink.end_warmup();
    take_step_times(lanes);

    backend::mark(trace::clock_starts);
    const auto started = std::chrono::steady_clock::now();
    const std::uint64_t count = run_job(work, lanes, sink);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
    backend::mark(trace::clock_stops);

    if (chosen.lanes.time_steps) print_statistics(take_step_times(lanes), count);
    const bool all_well = sink.conclude();
    if (backend::kind_of_time() == "modelled") {
        fmt::print("The next line gives the simulator's own speed, and not a GPU's.\n");
    }
    fmt::print("Processed {} events in {:.6f} seconds, throughput {:.2f} events/s\n", count,
               elapsed.count(), count / elapsed.count());
    return all_well;
}

}  // namespace
}  // namespace pixeltrack

int main(int argc, char** argv) {
    try {
        return pixeltrack::run(pixeltrack::parse_options(argc, argv)) ? 0 : 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "pixeltrack: {}\n", error.what());
        return 1;
    }
}
