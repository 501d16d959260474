// Which tasks a profile has, and where their files go.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "report/run.hpp"
#include "tasks/quoted_file.hpp"

namespace report {

// Of a plan, and of a task's result. The number is raised whenever either changes its form.
inline const tasks::quoted_file profile_file = {"profile 1", 1, "Plan the profile again"};

// Reads any number of "--run STAGE WORKLOAD VARIANT BACKEND [SETTING...] PROGRAM [ARGUMENT...]".
// The settings are repeats=N, traced=ARGUMENTS and slack=PERCENT, for those fields of the task.
// Throws std::invalid_argument for anything else.
std::vector<task> parse_tasks(std::span<const std::string> words);

// Where a task's output (".log"), trace (".trace") or result (".run") is kept.
std::filesystem::path file_for(const task& work, const std::filesystem::path& folder,
                               const std::string& extension);

struct plan {
    std::filesystem::path root;  // where the commands start from
    std::vector<task> tasks;
};

// `words` are those of parse_tasks. Earlier results of these tasks are forgotten.
void write_plan(const std::filesystem::path& folder, std::span<const std::string> words);
plan read_plan(const std::filesystem::path& folder);

}  // namespace report
