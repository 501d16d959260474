// The program behind `make grade` and `make submit WHAT=grade`, which run it at the root.

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <map>
#include <numeric>
#include <set>

#include "classroom/formats.hpp"
#include "classroom/limited_check.hpp"
#include "classroom/submission.hpp"
#include "system/files.hpp"
#include "tasks/list.hpp"
#include "tasks/workers.hpp"
#include "workbook/grading/text.hpp"

namespace {

using namespace classroom;
using workbook::bad_request;
using arguments = std::vector<std::string>;

constexpr const char* usage =
    "This program is run by `make grade`, as:\n"
    "  grade plan GRADES SUBMISSIONS BUILD SECONDS MEMORY_MIB EXERCISE...\n"
    "  grade list GRADES       one task for each student\n"
    "  grade run GRADES TASK   grades that student\n"
    "  grade all GRADES JOBS   grades everybody\n"
    "  grade gather GRADES     writes the gradebook, JUnit XML and feedback";

int number_in(const std::string& text, const std::string& name, int least, int most) {
    int value = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr == end && value >= least && value <= most)
        return value;
    throw bad_request(fmt::format("{}={} is not a number from {} to {}.", name, text, least, most));
}

void make_plan(const fs::path& grades, const arguments& given) {
    // The simulator's stacks and nvcc do not fit in much less.
    constexpr int least_memory_mib = 1024;
    plan fresh = {.build = given[1],
                  .nvcc = grading::variable("WORKBOOK_NVCC"),
                  .submissions = fs::canonical(given[0]),
                  .limits = {number_in(given[2], "WORKBOOK_SECONDS", 1, 99'999),
                             number_in(given[3], "MEMORY_MIB", least_memory_mib, 1 << 20)},
                  .exercises = {},
                  .students = find_students(given[0])};
    for (std::size_t i = 4; i < given.size(); ++i)
        fresh.exercises.push_back(workbook::exercise_named(given[i]));
    if (fresh.students.empty())
        throw bad_request(given[0] + " holds no folder. Give each student one, under their name.");
    const fs::path way =
        fs::weakly_canonical(fs::absolute(grades)).lexically_relative(fresh.submissions);
    if (*way.begin() != "..")
        throw bad_request("The grades would land among the submissions. Move them with GRADES=.");
    grades_folder(grades).start(fresh);
}

void list_tasks(const plan& planned) {
    // Time for every file to run into its limit.
    const int seconds = std::ssize(planned.exercises) * (10 + 2 * planned.limits.seconds);
    for (std::size_t i = 0; i < planned.students.size(); ++i)
        tasks::print_line(i, "sim", seconds, one_line(planned.students[i]));
}

// Files that are the same get the same verdict, so each is checked once.
bool grade_students(const fs::path& grades, const std::vector<std::size_t>& students, int jobs) {
    const grades_folder folder(grades);
    const plan planned = folder.read_plan();

    std::vector<marks> all(students.size(), marks(planned.exercises.size()));
    std::map<std::pair<std::size_t, std::string>, std::vector<mark*>> waiting;
    for (std::size_t i = 0; i < students.size(); ++i) {
        const std::vector<handed_in> answers =
            read_submission(planned.submissions / planned.students[students[i]], planned.exercises);
        for (std::size_t k = 0; k < answers.size(); ++k) {
            if (const auto* source = std::get_if<std::string>(&answers[k])) {
                waiting[{k, *source}].push_back(&all[i][k]);
            } else {
                all[i][k] = std::get<mark>(answers[k]);
            }
        }
    }

    const std::vector files(waiting.begin(), waiting.end());
    fmt::print("Checking {} different files, {} at a time.\n", files.size(), jobs);
    std::atomic<std::size_t> done_count = 0;
    tasks::run_at_once(files.size(), jobs, [&](std::size_t i) {
        const auto& [exercise_index, source] = files[i].first;
        const mark given = check_with_limits(grades, planned.exercises[exercise_index], source);
        for (mark* each : files[i].second) *each = given;
        if (const std::size_t now = ++done_count; now % 25 == 0)
            fmt::print("  {} of {}\n", now, files.size());
    });

    bool is_complete = true;
    for (std::size_t i = 0; i < students.size(); ++i) {
        folder.write_marks(students[i], all[i]);
        const auto trouble = std::ranges::find_if_not(all[i], is_final, &mark::result);
        if (trouble == all[i].end()) continue;
        fmt::print("{}: {}", one_line(planned.students[students[i]]),
                   printable_lines(trouble->text));
        is_complete = false;
    }
    return is_complete;
}

// With what did not pass, so that the instructor knows whom to look at.
void print_student(const std::string& name, const marks& given) {
    std::map<result, int> counts;
    std::set<std::string> reasons;
    for (const mark& each : given) {
        ++counts[each.result];
        reasons.insert(printable_lines(why_unchecked(each)));
    }
    std::string rest;
    for (const auto& [kind, count] : counts) {
        if (kind == result::pass) continue;
        rest += fmt::format("{}{} {}", rest.empty() ? ": " : ", ", count, word_for(kind));
    }
    fmt::print("{:>5}/{:<3} {}{}{}\n", counts[result::pass], given.size(), one_line(name), rest,
               std::ranges::all_of(given, is_final, &mark::result) ? "" : "  (INCOMPLETE)");
    reasons.erase("");
    for (const std::string& each : reasons) fmt::print("{:10}{}", "", each);
}

bool gather(const grades_folder& folder) {
    const plan planned = folder.read_plan();
    std::vector<marks> all;
    std::size_t incomplete_count = 0;
    fmt::print("\n  passed  student\n");
    for (const std::string& name : planned.students) {
        const marks& given = all.emplace_back(folder.read_marks(planned, all.size()));
        os::write_file(folder.feedback(name), to_feedback(name, given, planned.limits));
        print_student(name, given);
        incomplete_count += std::ranges::all_of(given, is_final, &mark::result) ? 0 : 1;
    }
    os::write_file(folder.gradebook(), to_csv(planned, all));
    os::write_file(folder.junit(), to_junit(planned, all));
    fmt::print("\nWrote {}, with junit.xml and feedback/ beside it.\n",
               folder.gradebook().string());
    if (incomplete_count > 0) {
        fmt::print("{} of {} students have a file with no verdict. Their feedback says why.\n",
                   incomplete_count, all.size());
    }
    return incomplete_count == 0;
}

bool perform(const std::string& command, const fs::path& grades, const arguments& rest) {
    if (command == "plan" && rest.size() > 4) {
        make_plan(grades, rest);
        return true;
    }
    const grades_folder folder(grades);
    const plan planned = folder.read_plan();
    if (command == "list") {
        list_tasks(planned);
        return true;
    }
    if (command == "gather") return gather(folder);
    if (command == "check" && rest.size() == 2) check_and_exit(planned, {rest[0]}, rest[1]);
    if (command == "run" && rest.size() == 1)
        return grade_students(grades, {tasks::index_of(rest[0], planned.students.size())}, 1);
    if (command == "all" && rest.size() == 1) {
        std::vector<std::size_t> everybody(planned.students.size());
        std::iota(everybody.begin(), everybody.end(), 0);
        return grade_students(grades, everybody, number_in(rest[0], "JOBS", 1, 9999));
    }
    throw bad_request(usage);
}

}  // namespace

int main(int argc, char** argv) try {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // so that progress shows in a batch log
    if (argc < 3) throw bad_request(usage);
    return perform(argv[1], argv[2], {argv + 3, argv + argc}) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return EXIT_FAILURE;
}
