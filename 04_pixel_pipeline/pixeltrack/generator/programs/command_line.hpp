// The flags and the progress reports that the generator's two programs share.
#pragma once

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>

#include <chrono>
#include <cstdint>
#include <functional>

#include "cli/command_line.hpp"
#include "pixeltrack/generator/generator.hpp"

namespace pixeltrack::generator {

struct production_flags {
    sample series;
    std::uint32_t event_count = 10;
    int thread_count = tbb::info::default_concurrency();
};

// Parses the flags, along with any that `line` already has, and calls `job`. Returns the exit
// status.
inline int run_program(cli::command_line& line, int argc, char** argv, production_flags chosen,
                       const std::function<void(const production_flags&)>& job) {
    line.add_number({"--events", "How many events"}, chosen.event_count, 1, 1'000'000);
    line.add_number({"--pileup", "Mean number of soft collisions in an event"},
                    chosen.series.pileup, 0, highest_pileup);
    line.add_number({"--seed", "The same seed gives the same events"}, chosen.series.seed, 0,
                    UINT32_MAX);
    line.add_number({"--threads", "At most this many; the results are the same"},
                    chosen.thread_count, 1, 1024);
    line.parse(argc, argv);
    try {
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                        chosen.thread_count);
        job(chosen);
        return 0;
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
        return 1;
    }
}

// A line every few seconds, which also reads well in a batch log. A short run prints none.
class progress_lines {
public:
    explicit progress_lines(std::uint32_t event_count) : event_count_(event_count) {}

    void operator()(std::uint32_t events_done) {
        const auto now = std::chrono::steady_clock::now();
        if (now - last_line_ < std::chrono::seconds(5)) return;
        last_line_ = now;
        fmt::print(stderr, "  generating: {} of {} events so far\n", events_done, event_count_);
    }

private:
    std::uint32_t event_count_;
    std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace pixeltrack::generator
