// A profile whose runs are done apart, as the tasks of a job array, and gathered afterwards.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/run.hpp"

namespace report {

// Raised whenever a plan, or the result of a run, changes its form.
inline constexpr int plan_format_version = 1;

struct plan {
    std::filesystem::path root;  // where the commands start from
    std::vector<job> jobs;
};

// `words` are those of parse_jobs. Earlier results of these runs are forgotten.
void write_plan(const std::filesystem::path& folder, std::span<const std::string> words);
plan read_plan(const std::filesystem::path& folder);

// Does one run, and keeps its result beside its log.
run run_and_keep(const job& task, const std::filesystem::path& folder);

// A run that left no result has failed.
std::vector<run> gather(std::span<const job> jobs, const std::filesystem::path& folder);

}  // namespace report
