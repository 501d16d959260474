// report.html: one file, with no script, that says where the bytes went.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "report/run.hpp"

namespace report {

// However long the runs were. Charts get coarser until they fit.
inline constexpr std::size_t most_report_bytes = 4'000'000;

struct traced_run {
    report::run run = {};
    std::filesystem::path trace = {};     // empty if there is none
    std::filesystem::path perfetto = {};  // where to write it for Perfetto, if at all
};

// One thing that `make tune` suggests. Its texts are plain, with names in backquotes.
struct change {
    std::string file = {};  // a path to the program as written; empty if it is at no one line
    int line = 0;
    std::string call = {};  // may be several lines
    std::string reason = {};
    // Negative if it adds them.
    std::int64_t saved_bytes = 0;
    double saved_seconds = 0;
    std::string title = {};  // what to do
};

struct tuning {
    std::vector<change> changes = {};  // the greatest gain first
    std::string conclusion = {};
    // That must cross the bus, in both directions together, given who writes and reads what.
    std::optional<std::uint64_t> least_bytes = {};
    std::vector<std::string> remarks = {};  // on what no hint can cure
};

// Runs that are shown side by side.
struct section {
    std::string title = {};
    std::vector<traced_run> runs = {};
    // If given, only the NVTX ranges whose names start with it are shown.
    std::string within = {};
    // If given, it comes first, and then the runs' charts next to each other. The first run is the
    // program as written, and the second, if there is one, is the tuned copy.
    std::optional<report::tuning> tuning = {};
};

// Writes `folder`/report.html, and each run's file for Perfetto. A run's counts come from its
// trace.
void write_report(const std::filesystem::path& folder, const std::string& title,
                  const std::vector<section>& sections);

}  // namespace report
