// What is to be graded. The plan is made once, from the hand-ins as they then are, so that a
// student can be graded on any node that sees the grades' folder.
#pragma once

#include "classroom/marks.hpp"
#include "tasks/job.hpp"

namespace classroom {

namespace fs = std::filesystem;

// How each check is run.
struct setting {
    std::string root = {};
    std::string build = {};
    std::string submissions = {};
    std::string nvcc = {};  // empty if there is none
    std::string nvcc_version = {};
    std::vector<std::string> toolchain = {};  // what the compilers read outside the course
    bool is_confined = true;
    int seconds = 0;     // of processor time, for one run of a student's program
    int memory_mib = 0;  // for each process, compilers included
};

struct planned_exercise {
    std::string folder;
    std::vector<std::string> inputs = {};  // the files that its build.mk makes for a check
    std::string fingerprint = {};          // of all but the answer that a mark depends on
    bool is_scored = false;

    workbook::exercise exercise() const { return {folder}; }
};

struct answer {
    std::string stored = {};  // its folder in answers/, or empty if there is nothing to check
    classroom::mark mark = {result::not_graded, ""};  // in that case
};

struct student {
    std::string name;  // unlike any other's, and printable
    std::string id = {};
    std::string email = {};
    std::string source = {};  // where the hand-in is, within the submissions
    bool is_late = false;
    std::vector<std::string> notes = {};    // for the student as well
    std::vector<std::string> remarks = {};  // for the instructor alone, as are the flags
    std::vector<std::string> flags = {};
    std::vector<answer> answers = {};
};

struct plan {
    classroom::setting setting = {};
    bool is_for_gradescope = false;
    std::vector<planned_exercise> exercises = {};
    std::vector<student> students = {};
    std::vector<std::string> notes = {};  // on what belongs to nobody
};

// As plan.json and the results hold them. The first two have gained fields that a file may lack.
void to_json(tasks::json& stored, const mark& given);
void from_json(const tasks::json& stored, mark& given);
void to_json(tasks::json& stored, const planned_exercise& planned);
void from_json(const tasks::json& stored, planned_exercise& planned);
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(setting, root, build, submissions, nvcc, nvcc_version, toolchain,
                                   is_confined, seconds, memory_mib)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(answer, stored, mark)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(student, name, id, email, source, is_late, notes, remarks, flags,
                                   answers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plan, setting, is_for_gradescope, exercises, students, notes)

// `choices` are NAME=VALUE, as build.mk writes them. Reads the hand-ins, and stores their answers.
plan make_plan(tasks::words choices, const tasks::store& home);

// --- answers/, which keeps each different answer once, just as it is checked ---

std::string store_answer(const tasks::store& home, const workbook::exercise& chosen,
                         const workbook::source_files& files);
fs::path answer_folder(const tasks::store& home, const std::string& stored);
workbook::source_files read_answer(const fs::path& folder, const workbook::exercise& chosen);

// --- Version 1 of the grades' folder had plan.txt and marks/ ---

// Its marks come as those of answers that need no check. Nothing if the folder is not one.
std::optional<plan> read_version_1(const tasks::store& home);
std::vector<fs::path> files_of_version_1(const tasks::store& home);

}  // namespace classroom
