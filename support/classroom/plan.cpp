#include "classroom/plan.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "system/files.hpp"

namespace classroom {
namespace {

constexpr std::array<std::string_view, 6> words = {"pass",    "not yet",    "not started",
                                                   "missing", "cannot run", "not graded"};

// A file is pairs of quoted strings, which can hold any byte. The first pair gives its format.
using entry = std::pair<std::string, std::string>;
const entry format = {"grading format", "1"};

void write_entries(const fs::path& path, std::vector<entry> entries) {
    entries.insert(entries.begin(), format);
    std::ostringstream text;
    for (const auto& [key, value] : entries)
        text << std::quoted(key) << ' ' << std::quoted(value) << '\n';
    os::write_file(path, text.str());
}

[[noreturn]] void refuse(const fs::path& path) {
    throw workbook::bad_request(path.string() + " is not in " + format.first + " " + format.second +
                                ".\nName another folder with GRADES=, or remove that file.");
}

std::vector<entry> read_entries(const fs::path& path) {
    std::istringstream text(os::read_file(path));
    std::vector<entry> entries;
    for (entry next; text >> std::quoted(next.first) >> std::quoted(next.second);)
        entries.push_back(next);
    if (entries.empty() || entries.front() != format) refuse(path);
    return {entries.begin() + 1, entries.end()};
}

}  // namespace

std::string_view word_for(result given) {
    return words.at(static_cast<std::size_t>(given));
}

void grades_folder::start(const plan& fresh) const {
    if (fs::exists(plan_file())) {
        const plan old = read_plan();
        for (std::size_t i = 0; i < old.students.size(); ++i) {
            fs::remove(marks_file(i));
            fs::remove(feedback(old.students[i]));
            std::error_code not_empty;
            fs::remove(feedback(old.students[i]).parent_path(), not_empty);
        }
        fs::remove(gradebook());
        fs::remove(junit());
    } else if (fs::exists(gradebook())) {
        throw workbook::bad_request(gradebook().string() +
                                    " was not written here by make grade, so it stays.\n"
                                    "Name another folder with GRADES=.");
    }
    std::vector<entry> entries = {{"build", fresh.build},
                                  {"nvcc", fresh.nvcc},
                                  {"submissions", fresh.submissions},
                                  {"seconds", std::to_string(fresh.limits.seconds)},
                                  {"memory_mib", std::to_string(fresh.limits.memory_mib)}};
    for (const auto& each : fresh.exercises) entries.emplace_back("exercise", each.folder);
    for (const auto& each : fresh.students) entries.emplace_back("student", each);
    write_entries(plan_file(), entries);
}

plan grades_folder::read_plan() const {
    plan found = {};
    for (const auto& [key, value] : read_entries(plan_file())) {
        if (key == "build") found.build = value;
        if (key == "nvcc") found.nvcc = value;
        if (key == "submissions") found.submissions = value;
        if (key == "seconds") found.limits.seconds = std::stoi(value);
        if (key == "memory_mib") found.limits.memory_mib = std::stoi(value);
        if (key == "exercise") found.exercises.push_back({value});
        if (key == "student") found.students.push_back(value);
    }
    return found;
}

marks grades_folder::read_marks(const plan& planned, std::size_t student) const {
    const fs::path path = marks_file(student);
    marks found;
    if (!fs::exists(path)) {
        for (const auto& each : planned.exercises)
            found.push_back({result::not_graded, "NOT GRADED  " + each.name() + "\n"});
        return found;
    }
    for (const auto& [word, text] : read_entries(path)) {
        const auto* const known = std::ranges::find(words, word);
        if (known == words.end()) refuse(path);
        found.push_back({static_cast<result>(known - words.begin()), text});
    }
    if (found.size() != planned.exercises.size()) refuse(path);
    return found;
}

void grades_folder::write_marks(std::size_t student, const marks& given) const {
    std::vector<entry> entries;
    for (const mark& each : given) entries.emplace_back(word_for(each.result), each.text);
    write_entries(marks_file(student), entries);
}

}  // namespace classroom
