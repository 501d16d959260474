// What is to be graded, and the marks so far. Both are files in the grades' folder, so that a
// student can be graded on any node that sees it.
#pragma once

#include <string>

#include "workbook/loop/course.hpp"

namespace classroom {

namespace fs = std::filesystem;

struct limits {
    int seconds;     // of processor time, for one run of a student's program
    int memory_mib;  // for each process, compilers included
};

struct plan {
    fs::path build;
    fs::path nvcc;  // empty if there is none
    fs::path submissions;
    classroom::limits limits;
    std::vector<workbook::exercise> exercises;
    std::vector<std::string> students;  // their folders' names
};

// The last two are not the student's doing, and leave the grading incomplete.
enum class result { pass, not_yet, not_started, missing, cannot_run, not_graded };

std::string word_for(result given);

inline bool is_final(result given) {
    return given < result::cannot_run;
}

struct mark {
    classroom::result result;
    std::string text;  // the verdict
};

// One student's, in the order of the plan's exercises.
using marks = std::vector<mark>;

// Each throws on meeting a file of another kind or version.
class grades_folder {
public:
    explicit grades_folder(fs::path path) : path_(std::move(path)) {}

    // Removes what the previous plan led to, and nothing else.
    void start(const plan& fresh) const;
    plan read_plan() const;

    // `student` counts from 0. With nothing written, every mark is not_graded.
    marks read_marks(const plan& planned, std::size_t student) const;
    void write_marks(std::size_t student, const marks& given) const;

    fs::path gradebook() const { return path_ / "gradebook.csv"; }
    fs::path junit() const { return path_ / "junit.xml"; }
    fs::path feedback(const std::string& name) const {
        return path_ / "feedback" / name / "feedback.txt";
    }

private:
    fs::path plan_file() const { return path_ / "plan.txt"; }
    fs::path marks_file(std::size_t student) const {
        return path_ / "marks" / std::to_string(student + 1);
    }

    fs::path path_;
};

}  // namespace classroom
