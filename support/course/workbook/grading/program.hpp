// Runs a student's program, and says in words how it ended.
#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include "workbook/driver/report.hpp"

namespace grading {

// Something is wrong with this machine or this checkout, and not with the student's file.
struct cannot_run : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// How the loop tells an exercise's test what to grade.
inline constexpr const char* program_variable = "WORKBOOK_PROGRAM";
inline constexpr const char* source_variable = "WORKBOOK_SOURCE";
inline constexpr const char* checker_variable = "WORKBOOK_CHECKER";
inline constexpr const char* compile_variable = "WORKBOOK_COMPILE";
inline constexpr const char* solution_variable = "WORKBOOK_SOLUTION_SCORE";

// How that test, and the loop itself, end.
enum class grade { pass = 0, not_yet = 1, cannot_run = 2 };

// Environment variables, such as SIM_DEVICES, and their values.
using machine = std::map<std::string, std::string>;

// The settings in the file `machine` of a checker's folder; none if it has no such file.
machine machine_of(const std::filesystem::path& checker);

enum class ending {
    right,
    wrong,    // the driver found a wrong value
    stopped,  // by a diagnosis, a signal, a limit or an exit of its own
    skipped,  // the GPU lacks something that this needs
    unable,   // the GPU is full or broken
};

struct outcome {
    grading::ending ending;
    std::string explanation;  // a headline, then details
    std::string output;       // what the program printed
    std::string errors;       // the part of that on standard error, however it ended
    std::string notes = {};   // the simulator's first few, which may explain a failure
};

// A run's limit of processor time: WORKBOOK_SECONDS.
int limit_s();

// The trace goes to trace_of(program), replacing that of the last run. The caller's own SIM_
// variables are ignored, so that everybody gets the same verdict.
outcome run_program(const std::filesystem::path& program, const machine& settings = {});

std::filesystem::path trace_of(const std::filesystem::path& program);

// What its driver wrote in its report, or in the file with one of report.hpp's suffixes. Empty if
// there is no such file.
std::string report_from(const std::filesystem::path& program, const char* suffix = "");

// One of the simulator's messages, as a verdict shows it.
std::string for_student(const std::string& message);

}  // namespace grading
