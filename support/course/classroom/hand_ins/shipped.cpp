#include "classroom/hand_ins/shipped.hpp"

#include <algorithm>

#include "classroom/hand_ins/code.hpp"
#include "workbook/loop/includes.hpp"

namespace classroom {
namespace {

fs::path last_two(const fs::path& path) {
    return path.parent_path().filename() / path.filename();
}

// Empty if it cannot be a source.
std::string source_in(const handed_file& file) {
    const bool is_fit = file.kind == handed_file::state::readable && file.path.ends_with(".cu") &&
                        fs::file_size(file.stored) <= max_source_bytes;
    return is_fit ? workbook::as_source(os::read_file(file.stored)) : "";
}

// A clone has the solutions, perhaps of another release or in a renamed folder. Each has
// answers.txt beside it, which a student's own solutions/ has not.
std::optional<std::string> claim_as_solution(const handed_file& file, const file_list& all) {
    const fs::path folder = fs::path(file.path).parent_path();
    const workbook::exercise chosen = {last_two(folder)};
    std::error_code too_long;
    if (!fs::exists(chosen.checker(), too_long) || file.name() != chosen.file_name())
        return std::nullopt;

    const bool is_in_place = folder.parent_path().parent_path().filename() == "solutions";
    const std::string ours =
        fs::exists(chosen.solution()) ? workbook::read_source(chosen.solution()) : "";
    const std::string theirs = source_in(file);
    const std::string doubt = "it lies where the course's own solution does.";
    if (std::ranges::count(all, (folder / "answers.txt").string(), &handed_file::path) != 0)
        return is_in_place && (ours.empty() || tokens_of(theirs) == tokens_of(ours)) ? "" : doubt;
    return is_in_place && !ours.empty() && theirs == ours ? std::optional(doubt) : std::nullopt;
}

}  // namespace

shipped_code::shipped_code() : folder_pairs_{"build/exercises", "build/include", "build/objects"} {
    for (const fs::path& component : workbook::component_folders()) {
        folder_pairs_.insert(last_two(component));
        for (const fs::directory_entry& each : fs::recursive_directory_iterator(component)) {
            const fs::path& path = each.path();
            if (each.is_directory()) folder_pairs_.insert(last_two(path));
            if (path.extension() == ".cu" || path.extension() == ".cuh")
                cuda_files_.push_back(path);
        }
    }
    std::ranges::sort(cuda_files_);
}

std::optional<std::string> shipped_code::claim_to(const handed_file& file,
                                                  const file_list& all) const {
    // By its last two names alone, since a copy of one stage may have lost the stage's.
    bool has_namesake = false;
    for (const fs::path& each : cuda_files_) {
        if (!file.path.ends_with(".cu") || last_two(each) != last_two(file.path)) continue;
        if (workbook::read_source(each) == source_in(file)) return "";
        has_namesake = true;
    }
    fs::path parent;
    for (const fs::path& folder : fs::path(file.path).parent_path()) {
        if (folder_pairs_.contains(parent / folder))
            return has_namesake ? "it is part of the course, and not the exercise's file." : "";
        parent = folder;
    }
    return claim_as_solution(file, all);
}

}  // namespace classroom
