// Runs a profile's tasks, and reads their results back.
#pragma once

#include "report/profile/plan.hpp"

namespace report {

// Keeps the result in `folder`, beside its log and its trace. A failure is a result too.
run run_task(const task& work, const std::filesystem::path& folder);

// A task that left no result has failed. Runs whose variants disagree are marked.
std::vector<run> gather(std::span<const task> tasks, const std::filesystem::path& folder);

}  // namespace report
