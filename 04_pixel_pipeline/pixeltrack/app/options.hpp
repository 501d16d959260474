// pixeltrack's command line. The flags in camelCase are those of the CMS benchmark.
#pragma once

#include <filesystem>
#include <optional>

#include "pixeltrack/scheduler/lane.hpp"
#include "workload/fit.hpp"

namespace pixeltrack {

struct options {
    std::filesystem::path data;
    std::size_t thread_count = 1;
    std::size_t stream_count = 1;
    std::size_t batch_size = 1;
    bool is_batch_size_given = false;
    workload::shrinkage shrink = 1;  // of those two together
    std::uint64_t warmup_events = 0;
    std::optional<std::uint64_t> max_events;  // by default, each event of the file once
    std::optional<double> minutes;
    std::optional<std::size_t> file_events;  // use only this many of the file's events
    bool validation = false;
    bool histogram = false;
    bool empty = false;
    std::optional<std::filesystem::path> dump;
    std::optional<std::filesystem::path> display;
    lane_settings lanes;
};

// Ends the program after --help, and with status 2 after explaining a bad flag.
options parse_options(int argc, const char* const* argv);

}  // namespace pixeltrack
