// Which tasks a profile has, how one is run, and how their results are read back.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/run.hpp"
#include "tasks/store.hpp"

namespace report {

// Reads any number of "--run STAGE WORKLOAD VARIANT BACKEND [SETTING...] PROGRAM [ARGUMENT...]".
// The settings are repeats=N, traced=ARGUMENTS and slack=PERCENT, for those fields of the task.
// Throws std::invalid_argument for anything else.
std::vector<task> parse_tasks(std::span<const std::string> words);

// Where a task's output (".log") or trace (".trace") is kept.
std::filesystem::path file_for(const task& work, const std::filesystem::path& folder,
                               const std::string& extension);

// Of the tasks' programs and data, and of the settings that they will find in the environment.
std::string fingerprint_of(std::span<const task> all);

// Leaves the log and the trace in `folder`, and returns the rest. Its "failure" says why it failed,
// or is empty.
tasks::json run_task(const task& work, const std::filesystem::path& folder);

// A task's key is its number. One that left no result has failed. Runs whose variants disagree are
// marked.
std::vector<run> gather(std::span<const task> all, const tasks::store& home);

// `work`, at the size that a variant of its workload which is done has fitted to the GPU.
task at_settled_size(task work, std::span<const task> all, const tasks::store& home);

}  // namespace report
