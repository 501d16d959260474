// A student of the tests' own, so that they neither see nor touch the work in this checkout.
#pragma once

#include "system/files.hpp"
#include "system/process.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/course.hpp"

namespace workbook {

using grading::holds;

// Moves to the root, where the loop's paths start, and returns the build folder as make names it.
fs::path enter_root();

// Thrust and -stdpar do. They are also slow to compile.
bool needs_cccl(const std::string& source);
bool has_cccl();

class sandbox {
public:
    // Every exercise starts as its pristine starter.
    sandbox();

    fs::path file(const std::string& exercise_name) const;
    const fs::path& home() const { return home_.path(); }

    // Runs make as this student, with no GPU, and with no nvcc unless `arguments` name one.
    // Standard error follows standard output in the result's `output`.
    os::process_result make(const std::vector<std::string>& arguments,
                            os::process_options options = {}) const;

private:
    fs::path build_ = enter_root();
    os::scratch_folder home_;
};

}  // namespace workbook
