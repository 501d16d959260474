// The marks as a gradebook, as JUnit XML and as feedback. Students chose the names and much of the
// verdicts' text, so both stay text whatever they hold. docs/teaching.md describes the files.
#pragma once

#include "classroom/plan.hpp"

namespace classroom {

// `all` has the marks of each of the plan's students.
std::string to_csv(const plan& planned, const std::vector<marks>& all);
std::string to_junit(const plan& planned, const std::vector<marks>& all);

std::string to_feedback(const std::string& name, const marks& given, const limits& allowed);

// Valid UTF-8 that is safe on a terminal. Control characters and stray bytes become \xNN.
std::string one_line(std::string_view text);
std::string printable_lines(const std::string& text);

}  // namespace classroom
