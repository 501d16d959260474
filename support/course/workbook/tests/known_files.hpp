// An exercise's solution and starter, for tests that play a student or an instructor.
#pragma once

#include "testing/testing.hpp"
#include "workbook/tests/answers.hpp"
#include "workbook/tests/sandbox.hpp"

namespace workbook {

// Skips the test case in a handout.
inline fs::path solution_file(const std::string& name = "first_kernel") {
    enter_root();
    fs::path path = exercise_named(name).solution();
    if (!fs::exists(path)) SKIP("this copy of the course has no solutions");
    return path;
}

inline std::string solution(const std::string& name = "first_kernel") {
    return read_source(solution_file(name));
}

// That of first_kernel, with `code` just before its launch.
inline std::string solution_with(const std::string& code) {
    return "#include <unistd.h>\n" + edited(solution(), "scale<<<", code + "\nscale<<<");
}

inline std::string starter(const std::string& name = "first_kernel") {
    enter_root();
    return read_source(exercise_named(name).starter());
}

}  // namespace workbook
