// The instructor's check of one stage. The program's name, such as 01_exercises, says which.

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdio>
#include <set>

#include "workbook/loop/check.hpp"
#include "workbook/score/references.hpp"
#include "workbook/tests/answers.hpp"
#include "workbook/tests/samples.hpp"
#include "workbook/tests/sandbox.hpp"

using namespace workbook;
using grading::lines_of;
using grading::variable;

namespace {

std::string this_stage() {
    return fs::canonical("/proc/self/exe").filename().string().substr(0, 2);
}

std::vector<exercise> chosen_exercises() {
    enter_root();
    std::vector<exercise> all = find_exercises(this_stage());
    REQUIRE_FALSE(all.empty());
    if (const std::string name = variable("WORKBOOK_EX"); !name.empty()) {
        std::erase_if(all, [only = exercise_named(name)](const exercise& each) {
            return each.folder != only.folder;
        });
    }
    if (all.empty()) SKIP("EX= names an exercise of another stage");
    return all;
}

// The author of an exercise reads these failures, and needs a sentence and not an expression.
void expect(bool holds, const std::string& otherwise) {
    if (holds) {
        SUCCEED();
    } else {
        FAIL_CHECK(otherwise);
    }
}

// A handout has none.
bool has_solutions() {
    return fs::is_directory("solutions");
}

std::vector<answer> known_answers(const exercise& chosen) {
    if (!has_solutions()) return {{"starter", false, read_source(chosen.starter())}};
    if (!fs::exists(chosen.solution())) FAIL("there is no " + chosen.solution().string());
    try {
        return answers_to(chosen);
    } catch (const std::runtime_error& error) {
        FAIL(error.what());
    }
    return {};
}

std::vector<std::string> outside_marked_regions(const fs::path& path) {
    std::vector<std::string> lines;
    bool is_inside = false;
    for (const std::string& line : lines_of(read_source(path))) {
        if (line.ends_with("// END your code")) is_inside = false;
        if (!is_inside) lines.push_back(line);
        if (line.ends_with("// BEGIN your code")) is_inside = true;
    }
    lines.emplace_back("(the end of the file)");
    return lines;
}

void expect_complete_page(const exercise& chosen) {
    const std::string page = read_source(chosen.page());
    const std::string name = chosen.page().string();
    std::size_t at = 0;
    for (const char* part : {"Predict.", "Do.", "Check.", "Done when", "Stuck?", "Afterwards."}) {
        at = page.find(std::string("**") + part + "**", at);
        if (at == page.npos) FAIL(name + " lacks **" + part + "**, or has it out of order");
    }
    expect(lines_of(page).size() <= 40, name + " has more than 40 lines");
    const std::string command = "make check EX=" + chosen.name();
    expect(holds(page, command), name + " does not say `" + command + "`");
}

void expect_matching_solution(const exercise& chosen) {
    const std::vector<answer> answers = known_answers(chosen);
    const std::string name = chosen.solution().string();
    expect(std::ranges::count(answers, "starter", &answer::name) == 1 &&
               std::ranges::count(answers, false, &answer::is_right) >= 3,
           "answers.txt, beside " + name + ", needs one [starter] and two [wrong NAME] or more");
    expect(!holds(read_source(chosen.solution()), "TODO"), name + " still has a TODO");

    if (!holds(read_source(chosen.starter()), "// BEGIN your code")) return;  // all of it is open
    const std::vector<std::string> given = outside_marked_regions(chosen.starter());
    const std::vector<std::string> solved = outside_marked_regions(chosen.solution());
    if (given == solved) return;
    const auto [in_starter, in_solution] = std::ranges::mismatch(given, solved);
    FAIL_CHECK("outside the marked regions, " + chosen.starter().string() + " has\n  " +
               *in_starter + "\nwhere " + name + " has\n  " + *in_solution);
}

// Both figures can follow the counted work, which differs between compilers.
bool is_near(const std::optional<score>& one, const std::optional<score>& other) {
    if (!one || !other) return one == other;
    const auto is_close = [](double a, double b) {
        return std::max(a, b) <= time_tolerance * std::min(a, b);
    };
    return is_close(one->moved_bytes, other->moved_bytes) &&
           is_close(one->modelled_ns, other->modelled_ns);
}

void expect_recorded_score(const exercise& chosen, const answer& given, const verdict& result) {
    if (!is_scored(chosen) || (given.name != "starter" && given.name != "solution")) return;
    const reference_scores listed = references_of(chosen).value();
    const std::optional<score>& recorded = given.is_right ? listed.solution : listed.starter;
    expect(is_near(recorded, result.score),
           fmt::format("{0}'s {1} scores {2}, and scores.txt has {3}. Run: make scores EX={0}",
                       chosen.name(), given.name, to_text(result.score), to_text(recorded)));
}

// Without EX=, `make test` grades the solution and the first few answers of each exercise, and
// leaves the others to `make test-full`. `make mutate` grades the mutants.
std::vector<answer> answers_for_now(const exercise& chosen, bool is_full) {
    const std::size_t quick_count = needs_cccl(read_source(chosen.starter())) ? 1 : 3;
    std::vector<answer> all = known_answers(chosen);
    std::erase_if(all, [](const answer& each) { return each.is_mutant(); });
    const bool takes_all = !variable("WORKBOOK_EX").empty();
    const auto rest = takes_all ? all.end() : all.begin() + std::min(quick_count, all.size());
    return is_full ? std::vector(rest, all.end()) : std::vector(all.begin(), rest);
}

void grade_known_answers(bool is_full) {
    struct job {
        exercise chosen;
        answer given;
        verdict result = {};
    };
    std::vector<job> jobs;
    int edited_count = 0;
    for (const exercise& each : chosen_exercises()) {
        for (const answer& given : answers_for_now(each, is_full)) jobs.push_back({each, given});
        const fs::path own = each.folder / each.file_name();
        edited_count +=
            !fs::is_regular_file(own) || os::read_file(own) != os::read_file(each.starter());
    }
    const std::size_t skipped_count = std::erase_if(
        jobs, [](const job& each) { return needs_cccl(each.given.source) && !has_cccl(); });
    const check_options options = {.build = enter_root(), .use_nvcc = false};
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
        jobs[i].result = check_source(jobs[i].chosen, jobs[i].given.source, options);
    });

    for (const auto& [chosen, given, result] : jobs) {
        const std::string title = chosen.name() + " [" + given.name + "]";
        const std::string account = ":\n" + result.text;
        if (!(variable("VERDICTS") + variable("V")).empty()) std::puts((title + account).c_str());
        expect(result.grade == (given.is_right ? grade::pass : grade::not_yet),
               fmt::format("{} should {}{}", title, given.is_right ? "pass" : "fail", account));
        expect(given.is_right || !given.expected.empty() || !has_solutions(),
               title + ": every answer that fails needs an `expect` line");
        expect_recorded_score(chosen, given, result);
        for (const std::string& phrase : given.expected) {
            expect(holds(result.text, phrase),
                   fmt::format("{} expects \"{}\", which is not in{}", title, phrase, account));
        }
    }
    std::printf(
        "Checked %zu known answers. A student's files play no part in this; %d of them are "
        "edited.\n",
        jobs.size(), edited_count);
    if (skipped_count != 0) SKIP(skipped_count << " more need CCCL, which is not installed");
}

}  // namespace

TEST_CASE("each right answer passes, and each starter and wrong answer fails for its reason") {
    grade_known_answers(false);
}

TEST_CASE("so do the rest of the known answers", "[full]") {
    grade_known_answers(true);
}

TEST_CASE("each exercise is complete, and its starter and solution differ only where marked") {
    for (const exercise& each : chosen_exercises()) {
        expect_complete_page(each);
        const std::string folder = each.folder.string();
        expect(fs::exists(each.folder / "Makefile"), folder + " has no Makefile");
        expect(fs::is_regular_file(each.lesson()), "there is no " + each.lesson().string());
        expect(hints_of(each).size() == 3, folder + "/checker/hints.md needs three sections");
        expect(!read_source(each.checker() / "debrief.md").empty(),
               folder + "/checker/debrief.md is empty");
        expect(holds(read_source(each.starter()), "TODO"),
               folder + "/checker/starter.txt has no TODO");
        if (has_solutions()) expect_matching_solution(each);
    }
}

TEST_CASE("each exercise is listed in scores.txt", "[full]") {
    for (const exercise& each : chosen_exercises())
        expect(references_of(each).has_value(), "Run: make scores EX=" + each.name());
}

TEST_CASE("the output shown in the pages is what the commands print") {
    const std::vector<exercise> all = chosen_exercises();
    std::set<fs::path> pages;
    for (const exercise& each : all) pages.insert({each.lesson(), each.page()});
    if (this_stage() == "01") pages.emplace("docs/workbook.md");

    if (!has_solutions()) SKIP("the pages show the solutions, which this copy does not have");

    const sandbox student;
    for (const fs::path& page : pages) {
        for (const sample& each : samples_in(read_source(page))) {
            const std::string output = student.make(each.arguments).output;
            expect(shows(output, each),
                   page.string() + " shows:\n" + each.output + "but make prints:\n" + output);
        }
    }
}
