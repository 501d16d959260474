// The student's own check, in a process of its own that carries the limits. Whatever a file does
// to that process, the grading goes on. This stops accidents: it is not a sandbox.
#pragma once

#include "classroom/plan.hpp"

namespace classroom {

// Starts this program again as `check GRADES EXERCISE FILE`, and waits for its mark.
mark check_with_limits(const fs::path& grades, const workbook::exercise& chosen,
                       const std::string& source);

// That other process. It prints the verdict, and exits with its grade.
[[noreturn]] void check_and_exit(const plan& planned, const workbook::exercise& chosen,
                                 const fs::path& file);

}  // namespace classroom
