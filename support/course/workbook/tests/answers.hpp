// The known answers to an exercise: its starter, its solution, and the edits of that solution in
// answers.txt. docs/exercises.md gives the format.
#pragma once

#include "workbook/loop/course.hpp"

namespace workbook {

struct answer {
    std::string name;
    bool is_right;
    std::string source;
    std::vector<std::string> expected = {};  // phrases that its verdict must hold
    std::string reason = {};                 // why a mutant of the solution is right all the same

    bool is_mutant() const { return !reason.empty(); }
};

// Throws std::runtime_error if an edit no longer fits the solution.
std::vector<answer> answers_to(const exercise& chosen);

// Replaces the one passage that matches `passage`, ignoring white space. In `passage`, " ... "
// stands for whatever lies between.
std::string edited(const std::string& source, const std::string& passage,
                   const std::string& replacement);

std::string without_spaces(const std::string& text);

}  // namespace workbook
