// The folder of a study. Every task has files of its own, so tasks can run at the same time and on
// different machines, and an interrupted study can go on. Tasks are numbered from 1.
#pragma once

#include <filesystem>

#include "study/study.hpp"

namespace study {

class folder {
public:
    explicit folder(std::filesystem::path path) : path_(std::move(path)) {}

    // Keeps the outcomes of an equal plan, unless `repeat_if_finished` and none is left to do.
    // Otherwise they move into earlier/, and this returns where.
    std::filesystem::path begin(const plan& wanted, bool repeat_if_finished) const;

    plan read_plan() const;

    // A task that has not run is "missing", and one whose file is damaged has "failed".
    outcome read_outcome(std::size_t number) const;
    bool is_done(std::size_t number) const { return read_outcome(number).status == "ok"; }
    void write_outcome(std::size_t number, const outcome& result) const;

    std::filesystem::path log_file(std::size_t number) const { return task_file(number, ".log"); }
    std::filesystem::path csv_file() const { return path_ / "study.csv"; }
    std::filesystem::path page_file() const { return path_ / "study.html"; }

private:
    std::filesystem::path plan_file() const { return path_ / "plan.json"; }
    std::filesystem::path task_file(std::size_t number, const char* extension) const {
        return path_ / "tasks" / (std::to_string(number) + extension);
    }
    bool can_continue(const plan& wanted, bool repeat_if_finished) const;

    std::filesystem::path path_;
};

}  // namespace study
