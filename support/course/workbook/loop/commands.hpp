// What each of the student's make targets does. docs/workbook.md describes them for students.
#pragma once

#include "workbook/loop/check.hpp"
#include "workbook/loop/student.hpp"

namespace workbook {

// The variables that make was given.
struct request {
    student who;
    std::string exercise_name;  // EX
    std::string stage;          // STAGE
    fs::path file;              // FILE
    check_options options;
    std::string missing_gpu;  // with BACKEND=gpu, why there is none to use
    bool has_moved_on;        // this is not the first exercise of a `make watch`

    // EX, or else the first unsolved exercise. Throws bad_request if all are solved.
    exercise chosen() const;
    std::optional<exercise> first_unsolved() const;
    bool is_all_solved() const;            // and no exercise or file was named
    std::vector<exercise> listed() const;  // EX, or else all of STAGE

    // FILE, or else the student's own file.
    fs::path file_for(const exercise& chosen) const;
    std::string source_for(const exercise& chosen) const;
};

// The exercises whose parts make must build before it runs `command`.
std::vector<exercise> needed_by(const std::string& command, const request& asked);

// Checks at each save. It ends with not_yet to move on, and make then runs it for the next
// exercise.
grade watch(const request& asked);

grade check(const request& asked);
grade show_progress(const request& asked);
grade show_hint(const request& asked);
grade show_solution(const request& asked);
grade reset(const request& asked);

// For the course's authors, in scores.cpp.
std::vector<exercise> exercises_to_score(const request& asked);
grade record_scores(const request& asked);

// In inspect.cpp.
grade run(const request& asked);
grade profile(const request& asked);

// In tune.cpp.
grade tune(const request& asked);

}  // namespace workbook
