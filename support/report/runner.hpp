// Runs a profile's programs, and gathers what they printed and what their traces say.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/run.hpp"

namespace report {

// Reads any number of "--run STAGE WORKLOAD VARIANT BACKEND [SETTING...] PROGRAM [ARGUMENT...]".
// The settings are repeats=N, traced=ARGUMENTS and slack=PERCENT, for those fields of the job.
// Throws std::invalid_argument for anything else.
std::vector<job> parse_jobs(std::span<const std::string> words);

printed_figures read_figures(std::string_view output);

// Where a job's output (".log") or trace (".trace") is kept.
std::filesystem::path file_for(const job& task, const std::filesystem::path& folder,
                               std::string_view extension);

// Throws if the trace cannot be read.
void read_counts(run& result, const std::filesystem::path& trace_file);

// A failure is recorded in the run.
run run_one(const job& task, const std::filesystem::path& folder);

// Marks the runs whose variants disagree.
void compare_digests(std::vector<run>& runs);

// One after another, so that no run disturbs another's times, with progress on standard error.
// A failure is recorded in its run, and the rest still run.
std::vector<run> run_all(std::span<const job> jobs, const std::filesystem::path& folder);

}  // namespace report
