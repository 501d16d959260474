// A profile, a study and a class's grading are each planned as numbered tasks, in a folder. The
// tasks can run in any order and on any machine that sees it, since each tool answers to:
//
//   TOOL list FOLDER      print a line for each task
//   TOOL run FOLDER N     do one, and keep its result in the folder
//   TOOL gather FOLDER    put together the results that are there
//
// support/cluster/ needs no more than that to send them as a job array.
#pragma once

#include <string>

namespace tasks {

// The task's number, which is `index` + 1, and then the rest, with tabs between. `backend` is "gpu"
// if it needs one, and otherwise "sim".
void print_line(std::size_t index, const std::string& backend, int expected_seconds,
                const std::string& name);

// The index, from 0, of the task that the user typed. Throws std::invalid_argument if there is
// none.
std::size_t index_of(const std::string& number, std::size_t task_count);

}  // namespace tasks
