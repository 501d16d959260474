#include "classroom/submission.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "classroom/formats.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/check.hpp"

namespace classroom {
namespace {

using workbook::exercise;

constexpr std::uintmax_t max_source_bytes = 1 << 20;

bool is_clutter(const std::string& name) {
    return name.starts_with('.') || name == "__MACOSX";
}

// Relative to `folder`. A copy of the course has files of the same names that are not the
// student's.
std::set<fs::path> sources_in(const fs::path& folder) {
    std::set<fs::path> found;
    for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
        const std::string name = at->path().filename();
        if (is_clutter(name) || name == "solutions" || name == "build") {
            at.disable_recursion_pending();
        } else if (name.ends_with(".cu")) {
            found.insert(at->path().lexically_relative(folder));
        }
    }
    return found;
}

// Those in the exercise's own folder, if there are any.
std::vector<fs::path> candidates_for(const exercise& chosen, const std::set<fs::path>& sources) {
    if (const fs::path usual = chosen.folder / chosen.file_name(); sources.contains(usual))
        return {usual};
    std::vector<fs::path> in_place;
    std::vector<fs::path> elsewhere;
    for (const fs::path& each : sources) {
        if (each.filename() != chosen.file_name()) continue;
        const bool is_in_place = each.parent_path().filename() == chosen.folder.filename();
        (is_in_place ? in_place : elsewhere).push_back(each);
    }
    return in_place.empty() ? elsewhere : in_place;
}

// Throws bad_request, with words for the student, if the file is not one to compile.
std::string source_at(const fs::path& path) {
    const std::string name = path.filename();
    // A link could lead to the solution, or to somebody else's work.
    if (!fs::is_regular_file(fs::symlink_status(path)))
        throw workbook::bad_request(name + " is a link, or not a file. Hand in the file itself.");
    if (fs::file_size(path) > max_source_bytes)
        throw workbook::bad_request(name + " is larger than 1 MiB.");
    std::string source = workbook::read_source(path);
    for (const std::string& line : grading::lines_of(source)) {
        const std::size_t start = line.find_first_not_of(" \t");
        if (start != line.npos && line[start] == '#' && line.find("solutions/") != line.npos)
            throw workbook::bad_request(name + " includes a file from solutions/.");
    }
    return source;
}

handed_in read_answer(const fs::path& folder, const exercise& chosen,
                      const std::vector<fs::path>& candidates) {
    if (candidates.empty()) {
        return mark{result::missing, "MISSING  " + chosen.name() + "\n  No file named " +
                                         chosen.file_name() + " was handed in.\n"};
    }
    try {
        std::string source = source_at(folder / candidates.front());
        for (const fs::path& other : candidates) {
            if (source_at(folder / other) == source) continue;
            throw workbook::bad_request(candidates.front().string() + " and " + other.string() +
                                        " differ. Hand in only one.");
        }
        if (source != workbook::read_source(chosen.starter())) return source;
        return mark{result::not_started,
                    "NOT STARTED  " + chosen.name() + "\n  The file is still the starter.\n"};
    } catch (const workbook::bad_request& error) {
        const std::string reason = grading::replaced(error.what(), (folder / "").string(), "");
        return mark{result::not_yet,
                    "NOT YET  " + chosen.name() + "\n" + grading::indented("FAIL  " + reason)};
    }
}

mark unreadable(const exercise& chosen, const std::exception& error) {
    return {result::cannot_run,
            make_verdict(chosen, grading::grade::cannot_run, grading::indented(error.what())).text};
}

}  // namespace

std::vector<std::string> find_students(const fs::path& submissions) {
    std::vector<std::string> names;
    for (const fs::directory_entry& each : fs::directory_iterator(submissions)) {
        const std::string name = each.path().filename();
        std::error_code broken_link;
        if (is_clutter(name)) continue;
        if (each.is_directory(broken_link)) {
            names.push_back(name);
        } else {
            std::printf("Passing over %s, which is not a folder.\n", one_line(name).c_str());
        }
    }
    std::ranges::sort(names);
    return names;
}

std::vector<handed_in> read_submission(const fs::path& folder,
                                       const std::vector<exercise>& exercises) {
    std::vector<handed_in> answers;
    std::optional<std::set<fs::path>> sources;
    for (const exercise& each : exercises) {
        try {
            if (!sources) sources = sources_in(folder);
            answers.push_back(read_answer(folder, each, candidates_for(each, *sources)));
        } catch (const std::system_error& error) {
            answers.emplace_back(unreadable(each, error));
        }
    }
    return answers;
}

}  // namespace classroom
