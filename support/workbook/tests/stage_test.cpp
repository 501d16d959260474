// The instructor's check of one stage. The program's name, such as 01_exercises, says which.

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdio>

#include "workbook/grading/text.hpp"
#include "workbook/loop/check.hpp"
#include "workbook/tests/answers.hpp"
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

std::string outside_marked_regions(const fs::path& path) {
    std::string text;
    bool is_inside = false;
    for (const std::string& line : lines_of(read_source(path))) {
        if (line.ends_with("// END your code")) is_inside = false;
        if (!is_inside) text += line + "\n";
        if (line.ends_with("// BEGIN your code")) is_inside = true;
    }
    return text;
}

// A ```console block holds "$ make ..." and then consecutive lines of its output.
struct sample {
    std::vector<std::string> arguments;
    std::string output;
};

std::vector<sample> samples_in(const fs::path& page) {
    std::vector<sample> samples;
    bool is_inside = false;
    for (const std::string& line : lines_of(read_source(page))) {
        if (line.starts_with("```")) {
            is_inside = line == "```console";
        } else if (is_inside && line.starts_with("$ make ")) {
            samples.push_back({lines_of(grading::replaced(line.substr(7), " ", "\n")), ""});
        } else if (is_inside) {
            REQUIRE_FALSE(samples.empty());
            samples.back().output += line + "\n";
        }
    }
    return samples;
}

}  // namespace

TEST_CASE("each right answer passes, and each starter and wrong answer fails for its reason") {
    struct job {
        exercise chosen;
        answer given;
        verdict result = {};
    };
    std::vector<job> jobs;
    int edited_count = 0;
    for (const exercise& each : chosen_exercises()) {
        INFO(each.name());
        if (!fs::exists(each.solution())) SKIP("this copy of the course has no solutions");
        for (const answer& given : answers_to(each)) jobs.push_back({each, given});
        const fs::path own = each.folder / each.file_name();
        edited_count +=
            !fs::is_regular_file(own) || os::read_file(own) != os::read_file(each.starter());
    }
    const check_options options = {.build = enter_root(), .use_nvcc = false};
    tbb::parallel_for(std::size_t{0}, jobs.size(), [&](std::size_t i) {
        jobs[i].result = check_source(jobs[i].chosen, jobs[i].given.source, options);
    });

    for (const auto& [chosen, given, result] : jobs) {
        const std::string account = chosen.name() + ", " + given.name + ":\n" + result.text;
        if (!variable("V").empty()) std::puts(account.c_str());
        INFO(account);
        CHECK((result.grade == (given.is_right ? grade::pass : grade::not_yet)));
        CHECK(given.expected.empty() == given.is_right);
        for (const std::string& phrase : given.expected) {
            INFO(phrase);
            CHECK(holds(result.text, phrase));
        }
    }
    std::printf(
        "Checked %zu known answers. A student's files play no part in this; %d of them are "
        "edited.\n",
        jobs.size(), edited_count);
}

TEST_CASE("each exercise is complete, and its starter and solution differ only where marked") {
    for (const exercise& each : chosen_exercises()) {
        INFO(each.name());
        const std::string page = read_source(each.page());
        std::size_t at = 0;
        for (const char* part :
             {"Predict.", "Do.", "Check.", "Done when", "Stuck?", "Afterwards."}) {
            at = page.find(std::string("**") + part + "**", at);
            INFO(part);
            REQUIRE(at != page.npos);
        }
        CHECK(lines_of(page).size() <= 40);
        CHECK(holds(page, "make check EX=" + each.name()));
        CHECK(hints_of(each).size() == 3);
        CHECK_FALSE(read_source(each.checker() / "debrief.md").empty());
        CHECK(fs::exists(each.folder / "Makefile"));
        CHECK(holds(read_source(each.starter()), "TODO"));

        if (!fs::exists(each.solution())) SKIP("this copy of the course has no solutions");
        CHECK_FALSE(holds(read_source(each.solution()), "TODO"));
        CHECK(outside_marked_regions(each.starter()) == outside_marked_regions(each.solution()));
        const std::vector<answer> answers = answers_to(each);
        CHECK(std::ranges::count(answers, "starter", &answer::name) == 1);
        CHECK(std::ranges::count(answers, false, &answer::is_right) >= 3);
    }
}

TEST_CASE("the output shown in the pages is what the commands print") {
    const std::vector<exercise> all = chosen_exercises();
    std::vector<fs::path> pages = {all.front().folder.parent_path() / "README.md"};
    for (const exercise& each : all) pages.push_back(each.page());
    if (this_stage() == "01") pages.emplace_back("docs/workbook.md");

    if (!fs::exists(all.front().solution())) SKIP("this copy of the course has no solutions");

    const sandbox student;
    for (const fs::path& page : pages) {
        for (const sample& each : samples_in(page)) {
            const std::string output = student.make(each.arguments).output;
            INFO(page.string() + " shows:\n" + each.output + "but make prints:\n" + output);
            CHECK(holds(output, each.output));
        }
    }
}
