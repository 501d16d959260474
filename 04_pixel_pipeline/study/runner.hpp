// Runs tasks, and keeps their outcomes in the study's folder.
#pragma once

#include "study/folder.hpp"

namespace study {

// Both return whether all went well. A failure is an outcome too, and stops no other task.

bool run_task(const folder& home, const task& work, std::size_t number);

// Those that are not yet "ok": first the GPU's, each with the machine to itself, and then the
// simulator's, `jobs` at a time.
bool run_remaining(const folder& home, int jobs);

}  // namespace study
