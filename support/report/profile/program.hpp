// Runs a workload's program and reads what it prints, for a profile or for a study.
// docs/profile.md lists the lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/run.hpp"
#include "system/process.hpp"

namespace report {

printed_figures read_figures(std::string_view output);

// In the words of a workload, so that read_figures can read them back.
std::string as_printed(const printed_figures& figures);

struct trial {
    printed_figures printed;
    std::string output;
    std::string errors;
};

// Runs `command` `count` times, and adds all that it prints to `log`. Throws with the reason unless
// each run succeeds and gives the same digest.
std::vector<trial> run_trials(const std::vector<std::string>& command, int count,
                              os::process_options options, std::string& log);

}  // namespace report
