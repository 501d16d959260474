// An instructor of the tests' own, whose class hands in first_kernel.
#pragma once

#include "workbook/tests/known_files.hpp"

namespace classroom {

using workbook::solution;
using workbook::starter;

inline const std::string own_file = "01_basics/01_first_kernel/first_kernel.cu";

class small_class : public os::scratch_folder {
public:
    void hand_in(const fs::path& file, const std::string& text) const {
        os::write_file(path() / "in" / file, text);
    }

    // A variable in `more` replaces the usual one.
    os::process_result grade(strings more = {}, const std::string& goal = "grade",
                             const os::process_options& options = {}) const {
        more.insert(more.begin(), {goal, "EX=first_kernel", "GRADES=" + (path() / "out").string(),
                                   "SUBMISSIONS=" + (path() / "in").string()});
        return instructor_.make(more, options);
    }

    std::string output(const fs::path& name) const { return os::read_file(path() / "out" / name); }
    std::string feedback(const std::string& name) const {
        return output("feedback/" + name + "/feedback.txt");
    }

private:
    workbook::sandbox instructor_;
};

}  // namespace classroom
