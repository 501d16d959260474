// One student's files and progress.
//
// A verdict is kept with a fingerprint of the file and of its checker, and counts only while both
// are unchanged. So progress cannot go stale, and undoing an edit brings a pass back.
#pragma once

#include <map>

#include "workbook/loop/course.hpp"
#include "workbook/score/score.hpp"

namespace workbook {

enum class state { not_started, unchecked, not_yet, solved };

class student {
public:
    // `home` mirrors the stages' folders, and holds .progress/. It is usually the root, "".
    explicit student(fs::path home) : home_(std::move(home)) {}

    fs::path file(const exercise& chosen) const {
        return home_ / chosen.folder / chosen.file_name();
    }

    state state_of(const exercise& chosen) const;
    void record(const exercise& chosen, const std::string& source, bool has_passed) const;

    // The fewest bytes and the least time of any pass, each by itself. They stand for as long as
    // the exercise's first trial, which sets the work, is unchanged.
    std::optional<grading::score> best_score(const exercise& chosen) const;
    void record_score(const exercise& chosen, const grading::score& figures) const;

    // Counts one more hint as seen, up to `limit`, and returns how many now are.
    std::size_t take_hint(const exercise& chosen, std::size_t limit) const;

    // Restores the starter. Returns the backup, or nothing if there was no work to keep.
    fs::path reset(const exercise& chosen) const;

private:
    using notes = std::map<std::string, std::string>;

    fs::path notes_file(const exercise& chosen) const {
        return home_ / ".progress" / chosen.name();
    }
    notes read_notes(const exercise& chosen) const;
    void write_note(const exercise& chosen, const std::string& key, const std::string& value) const;

    fs::path home_;
};

}  // namespace workbook
