// A profile, a study and a class's grading are each planned as numbered tasks, in a folder. The
// tasks can run in any order and on any machine that sees it, since each tool answers to:
//
//   TOOL list FOLDER      print the tasks, as print_list does
//   TOOL run FOLDER N     do one, and keep its result in the folder
//   TOOL gather FOLDER    put together the results that are there
//
// support/cluster/ needs no more than that to send them as a job array.
#pragma once

#include <string>
#include <vector>

namespace tasks {

struct entry {
    std::string backend;  // "gpu" if it needs one, and otherwise "sim"
    int expected_seconds;
    std::string name;  // of one line
};

// A line for each: its number, from 1, and then its fields, with tabs between.
void print_list(const std::vector<entry>& entries);

// The index, from 0, of the task that the user typed. Throws std::invalid_argument if there is
// none.
std::size_t index_of(const std::string& number, std::size_t task_count);

}  // namespace tasks
