#include "classroom/plan.hpp"

#include <algorithm>
#include <array>

#include "tasks/quoted_file.hpp"

namespace classroom {
namespace {

constexpr std::array<std::string_view, 6> words = {"pass",    "not yet",    "not started",
                                                   "missing", "cannot run", "not graded"};

// Each line is a name and its value.
const tasks::quoted_file grading_file = {R"("grading format" "1")", 2,
                                         "Name another folder with GRADES=, or remove that file."};

}  // namespace

std::string word_for(result given) {
    return std::string(words.at(static_cast<std::size_t>(given)));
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
    std::vector<std::string> texts;
    const auto add = [&](const std::string& key, const std::string& value) {
        texts.insert(texts.end(), {key, value});
    };
    add("build", fresh.build);
    add("nvcc", fresh.nvcc);
    add("submissions", fresh.submissions);
    add("seconds", std::to_string(fresh.limits.seconds));
    add("memory_mib", std::to_string(fresh.limits.memory_mib));
    for (const auto& each : fresh.exercises) add("exercise", each.folder);
    for (const auto& each : fresh.students) add("student", each);
    grading_file.write(plan_file(), texts);
}

plan grades_folder::read_plan() const {
    plan found = {};
    const std::vector<std::string> texts = grading_file.read(plan_file());
    for (std::size_t i = 0; i < texts.size(); i += 2) {
        const std::string& key = texts[i];
        const std::string& value = texts[i + 1];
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
    const std::vector<std::string> texts = grading_file.read(path);
    if (texts.size() != 2 * planned.exercises.size()) grading_file.refuse(path);
    for (std::size_t i = 0; i < texts.size(); i += 2) {
        const auto* const known = std::ranges::find(words, texts[i]);
        if (known == words.end()) grading_file.refuse(path);
        found.push_back({static_cast<result>(known - words.begin()), texts[i + 1]});
    }
    return found;
}

void grades_folder::write_marks(std::size_t student, const marks& given) const {
    std::vector<std::string> texts;
    for (const mark& each : given) texts.insert(texts.end(), {word_for(each.result), each.text});
    grading_file.write(marks_file(student), texts);
}

}  // namespace classroom
