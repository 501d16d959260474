// What a student handed in. Only the exercises' own .cu files are ever read from it.
#pragma once

#include <variant>

#include "classroom/plan.hpp"

namespace classroom {

// The names of the folders in `submissions`, sorted. Says which other things it passed over.
std::vector<std::string> find_students(const fs::path& submissions);

// The source to check, or the mark of a file that needs no checking.
using handed_in = std::variant<std::string, mark>;

// One for each exercise. Its file may be anywhere in `folder`, so that a whole copy of the course,
// an unpacked archive and a handful of files will all do.
std::vector<handed_in> read_submission(const fs::path& folder,
                                       const std::vector<workbook::exercise>& exercises);

// The reason, if work was handed in and yet not checked, as when it is misnamed. Otherwise nothing.
std::string why_unchecked(const mark& given);

}  // namespace classroom
