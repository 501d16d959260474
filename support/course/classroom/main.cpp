// The program behind `make grade`: a class's grading as a job for the task runner.
//
// A task is a student, and a step is one answer to one exercise. Its key names the answer and the
// checker, so each different answer is checked once, however often it is handed in or graded.

#include <fmt/format.h>

#include <algorithm>
#include <clocale>

#include "classroom/checker.hpp"
#include "classroom/confined_check.hpp"
#include "classroom/formats.hpp"
#include "classroom/gradescope/zip.hpp"
#include "system/files.hpp"
#include "tasks/tool.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/score/references.hpp"

namespace classroom {
namespace {

using tasks::json;

class grading_job : public tasks::job {
public:
    using job::job;

    traits about() const override {
        return {.kind = "grade", .variable = "GRADES", .reuses_results = true};
    }

    json make_plan(tasks::words choices) const override {
        return classroom::make_plan(choices, home);
    }

    std::optional<json> read_older_plan() const override {
        const std::optional<plan> found = read_version_1(home);
        return found ? std::optional(json(*found)) : std::nullopt;
    }

    std::vector<tasks::task> adopt(const json& stored) override;
    void announce(tasks::words remaining) const override;
    void prepare_to_run(tasks::words keys) override;

    json run_step(const std::string& key) const override {
        const auto& [index, stored] = steps_.at(key);
        const workbook::exercise chosen = plan_.exercises[index].exercise();
        mark given =
            check_confined(plan_.setting, chosen, answer_folder(home, stored), readable_.at(index));
        if (given.score && is_scored(chosen))
            given.text += grading::indented(score_table(chosen, *given.score));
        given.text = printable_lines(given.text);
        return given;
    }

    bool is_final(const json& result) const override {
        return classroom::is_final(result.get<mark>().result);
    }

    std::string progress(const std::string& key, const json& result) const override {
        const mark given = result.get<mark>();
        const std::string name = plan_.exercises[steps_.at(key).exercise].exercise().name();
        if (is_final(result)) return name + ": " + word_for(given.result);
        return given.text.substr(0, given.text.size() - 1);
    }

    bool gather() override;
    std::vector<fs::path> outputs() const override;

private:
    struct step {
        std::size_t exercise;
        std::string stored;
    };

    std::string key_of(const answer& given, std::size_t exercise) const {
        return given.stored + "-" + plan_.exercises.at(exercise).fingerprint;
    }
    marks marks_of(const student& who) const;

    plan plan_;
    std::map<std::string, step> steps_;
    std::map<std::size_t, std::vector<fs::path>> readable_;  // by exercise
};

std::vector<tasks::task> grading_job::adopt(const json& stored) {
    plan_ = stored.get<plan>();
    steps_.clear();
    std::vector<tasks::task> listed;
    for (const student& who : plan_.students) {
        // Time for every file to run into its limit.
        const int seconds = std::ssize(who.answers) * (10 + 2 * plan_.setting.seconds);
        tasks::task& next = listed.emplace_back(tasks::task{who.name, false, seconds, {}});
        for (std::size_t k = 0; k < who.answers.size(); ++k) {
            if (who.answers[k].stored.empty()) continue;
            next.steps.push_back(key_of(who.answers[k], k));
            steps_[next.steps.back()] = {k, who.answers[k].stored};
        }
    }
    return listed;
}

void grading_job::announce(tasks::words remaining) const {
    fmt::print("Checking {} different file{}.", remaining.size(), remaining.size() == 1 ? "" : "s");
    if (remaining.size() < steps_.size())
        fmt::print(" The marks of {} more still stand.", steps_.size() - remaining.size());
    fmt::print("{}\n", plan_.setting.is_confined ? "" : " They run with no sandbox.");
}

void grading_job::prepare_to_run(tasks::words keys) {
    enter(plan_.setting.root);
    if (const std::string why = plan_.setting.is_confined ? why_unconfinable() : ""; !why.empty()) {
        throw std::runtime_error(
            "CANNOT RUN  this machine cannot confine a hand-in, so nothing has been checked\n" +
            grading::indented(why) +
            "  Next: grade on Linux 6.2 or later, or ask for unprivileged user namespaces.\n"
            "        In a container or an account that holds nothing else, add SANDBOX=off.");
    }
    checker_files checkers(plan_.setting);
    for (const std::string& key : keys) {
        const std::size_t index = steps_.at(key).exercise;
        if (readable_.contains(index)) continue;
        const planned_exercise& planned = plan_.exercises[index];
        if (checkers.fingerprint_of(planned) != planned.fingerprint)
            throw std::runtime_error("The course has changed since this was planned. Grade again.");
        readable_[index] = checkers.readable_for(planned, home.path());
    }
}

marks grading_job::marks_of(const student& who) const {
    marks found;
    for (const answer& each : who.answers) {
        const std::size_t index = found.size();
        found.push_back(each.stored.empty() ? each.mark
                                            : not_graded(plan_.exercises.at(index).exercise()));
        if (each.stored.empty()) continue;
        try {
            if (const auto kept = home.read_result(key_of(each, index)))
                found.back() = kept->get<mark>();
        } catch (const std::exception& error) {
            found.back().text += grading::indented(error.what());
        }
    }
    return found;
}

bool grading_job::gather() {
    std::vector<marks> all;
    std::map<fs::path, std::string> files;
    for (const student& who : plan_.students) {
        files[home / "feedback" / feedback_folder(who.name) / "feedback.txt"] =
            to_feedback(who, all.emplace_back(marks_of(who)), plan_.setting);
    }
    files[home / gradebook_name] = to_gradebook(plan_, all);
    files[home / "junit.xml"] = to_junit(plan_, all);
    files[home / "hand-ins.csv"] = to_hand_ins_csv(plan_);
    files[home / "by-exercise.csv"] = to_exercises_csv(plan_, all);
    if (plan_.is_for_gradescope) files[home / "results.json"] = to_gradescope(plan_, all.at(0));
    for (const auto& [path, text] : files) os::write_file(path, text);

    // What is left is an earlier plan's, and the runner has kept a copy.
    for (const fs::path& each :
         fs::exists(home.plan_file()) ? outputs() : std::vector<fs::path>()) {
        std::error_code not_empty;
        if (!files.contains(each) && fs::remove(each)) fs::remove(each.parent_path(), not_empty);
    }

    fmt::print("{}\nWrote {}, with the other tables and feedback/ beside it.\n",
               to_summary(plan_, all), (home / gradebook_name).string());
    const auto incomplete_count = std::ranges::count_if(all, [](const marks& given) {
        return !std::ranges::all_of(given, classroom::is_final, &mark::result);
    });
    if (incomplete_count > 0) {
        fmt::print(
            "{} of {} students have a file with no verdict. Their feedback says why.\n"
            "Grading again checks only those files.\n",
            incomplete_count, all.size());
    }
    return incomplete_count == 0;
}

std::vector<fs::path> grading_job::outputs() const {
    std::vector<fs::path> files = files_of_version_1(home);
    for (const char* name : {gradebook_name, "junit.xml", "hand-ins.csv", "by-exercise.csv"})
        files.push_back(home / name);
    std::error_code no_feedback;
    for (const fs::directory_entry& each : fs::directory_iterator(home / "feedback", no_feedback)) {
        if (each.is_directory()) files.push_back(each.path() / "feedback.txt");
    }
    return files;
}

}  // namespace
}  // namespace classroom

int main(int argc, char** argv) {
    using namespace classroom;
    std::setlocale(LC_CTYPE, "C.UTF-8");  // for the names in archives and on a roster
    const std::vector<std::string> all(argv + 1, argv + argc);
    if (all.size() > 1 && all[0] == check_flag) return serve_check(std::span(all).subspan(1));
    if (all.size() == 3 && all[0] == "--zip") return write_zip(all[1], all[2]);
    return tasks::run_tool(
        all, [](tasks::store home) { return std::make_unique<grading_job>(std::move(home)); });
}
