// Copies of a solution with one small mistake each, for finding what a checker lets through.
#pragma once

#include <string>
#include <vector>

namespace workbook {

struct mutant {
    std::string name;  // "line 31, a wait dropped"
    std::string source;
    std::string edit;  // the lines of answers.txt that make it
};

// All lie in the marked regions, in the order of the text.
std::vector<mutant> mutants_of(const std::string& solution);

}  // namespace workbook
