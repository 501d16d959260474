#include "classroom/submission.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <set>

#include "classroom/formats.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/check.hpp"

namespace classroom {
namespace {

using workbook::exercise;

constexpr std::uintmax_t max_source_bytes = 1 << 20;

// Ends the headline of a mark that the instructor should hear of.
constexpr std::string_view not_checked = " (not checked)\n";

mark unchecked(result given, const std::string& headline, const std::string& reason) {
    return {given, headline + std::string(not_checked) + grading::indented(reason)};
}

bool is_clutter(const std::string& name) {
    return name.starts_with('.') || name == "__MACOSX";
}

// Relative to `folder`. A copy of the course has files of the same names that are not the
// student's.
std::set<fs::path> files_in(const fs::path& folder) {
    std::set<fs::path> found;
    for (fs::recursive_directory_iterator at(folder), end; at != end; ++at) {
        const std::string name = at->path().filename();
        if (is_clutter(name) || name == "solutions" || name == "build") {
            at.disable_recursion_pending();
        } else if (!fs::is_directory(at->symlink_status())) {
            found.insert(at->path().lexically_relative(folder));
        }
    }
    return found;
}

// Those in the exercise's own folder, if there are any.
std::vector<fs::path> candidates_for(const exercise& chosen, const std::set<fs::path>& files) {
    if (const fs::path usual = chosen.folder / chosen.file_name(); files.contains(usual))
        return {usual};
    std::vector<fs::path> in_place;
    std::vector<fs::path> elsewhere;
    for (const fs::path& each : files) {
        if (each.filename() != chosen.file_name()) continue;
        const bool is_in_place = each.parent_path().filename() == chosen.folder.filename();
        (is_in_place ? in_place : elsewhere).push_back(each);
    }
    return in_place.empty() ? elsewhere : in_place;
}

// "Host_Peek (1).cu" gives "hostpeek1cu".
std::string letters_of(const std::string& name) {
    std::string letters;
    for (const unsigned char each : name) {
        if (std::isalnum(each) != 0) letters += static_cast<char>(std::tolower(each));
    }
    return letters;
}

// No name is guessed at, but work that may be there must not look like an empty folder.
mark missing(const exercise& chosen, const std::set<fs::path>& files) {
    const std::string headline = "MISSING  " + chosen.name();
    for (const fs::path& each : files) {
        if (!letters_of(each.filename()).starts_with(letters_of(chosen.name()))) continue;
        return unchecked(result::missing, headline,
                         each.string() + " counts only if it is named " + chosen.file_name() + ".");
    }
    const std::set<fs::path> archives = {".zip", ".tar", ".gz", ".tgz",
                                         ".bz2", ".xz",  ".7z", ".rar"};
    for (const fs::path& each : files) {
        if (archives.contains(each.extension()))
            return unchecked(result::missing, headline, each.string() + " has not been unpacked.");
    }
    return {result::missing,
            headline + "\n  No file named " + chosen.file_name() + " was handed in.\n"};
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
                      const std::set<fs::path>& files) try {
    const std::vector<fs::path> candidates = candidates_for(chosen, files);
    if (candidates.empty()) return missing(chosen, files);

    // An untouched starter beside an attempt leaves no doubt about which is meant.
    const std::string starter = workbook::read_source(chosen.starter());
    std::string attempt = starter;
    fs::path attempt_file;
    for (const fs::path& each : candidates) {
        const std::string source = source_at(folder / each);
        if (source == starter || source == attempt) continue;
        if (!attempt_file.empty()) {
            throw workbook::bad_request(attempt_file.string() + " and " + each.string() +
                                        " differ. Hand in only one.");
        }
        attempt = source;
        attempt_file = each;
    }
    if (!attempt_file.empty()) return attempt;
    return mark{result::not_started,
                "NOT STARTED  " + chosen.name() + "\n  The file is still the starter.\n"};
} catch (const workbook::bad_request& error) {
    const std::string reason = grading::replaced(error.what(), (folder / "").string(), "");
    return unchecked(result::not_yet, "NOT YET  " + chosen.name(), "FAIL  " + reason);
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
    std::optional<std::set<fs::path>> files;
    for (const exercise& each : exercises) {
        try {
            if (!files) files = files_in(folder);
            answers.push_back(read_answer(folder, each, *files));
        } catch (const std::system_error& error) {
            answers.emplace_back(unreadable(each, error));
        }
    }
    return answers;
}

std::string why_unchecked(const mark& given) {
    const std::string headline = given.text.substr(0, given.text.find('\n') + 1);
    return headline.ends_with(not_checked) ? given.text.substr(headline.size()) : "";
}

}  // namespace classroom
