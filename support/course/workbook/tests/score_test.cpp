// The score that follows a pass, and the starters of earlier releases.

#include "workbook/loop/releases.hpp"
#include "workbook/loop/student.hpp"
#include "workbook/score/references.hpp"
#include "workbook/tests/known_files.hpp"

using namespace workbook;

TEST_CASE("the best bytes and the best time are kept, beside what the notes held") {
    const sandbox home;
    const exercise chosen = exercise_named("first_touch");
    const student who(home.home());
    const fs::path notes = home.home() / ".progress/first_touch";
    os::write_file(notes, "format 1\n123 pass\nhints 2\n");
    CHECK_FALSE(who.best_score(chosen));
    who.record_score(chosen, {100, 7});
    who.record_score(chosen, {50, 9});
    who.reset(chosen);
    CHECK(who.best_score(chosen) == score{50, 7});
    CHECK_THAT(os::read_file(notes), StartsWith("format 1\n123 pass\n"));

    os::write_file(notes, grading::replaced(os::read_file(notes), " 50 7", " 50 x"));
    CHECK_FALSE(who.best_score(chosen));
}

TEST_CASE("a best outlasts a rewritten driver, and not another first trial") {
    const os::scratch_folder course;
    const exercise chosen = {course / "01_a"};
    const student who(course.path());
    const auto write_driver = [&](const std::string& trials, const std::string& rest) {
        os::write_file(chosen.checker() / "driver.cpp", "driver::trials = " + trials + ";" + rest);
    };
    write_driver("{{100}, {1}}", "old");
    os::write_file(course / ".progress/a", "format 1\nbest-123 50 9\nhints 2\n");
    CHECK(who.best_score(chosen) == score{50, 9});
    who.record_score(chosen, {100, 7});
    write_driver("{{100}, {2}}", "new");
    CHECK(who.best_score(chosen) == score{50, 7});
    write_driver("{{200}, {2}}", "new");
    CHECK_FALSE(who.best_score(chosen));
}

TEST_CASE("a pass shows its score, and only a pass of the student's own file sets their best",
          "[full]") {
    const sandbox home;
    const exercise chosen = exercise_named("first_touch");
    const std::string solved = solution("first_touch");
    const student who(home.home());
    CHECK_THAT(home.make({"check", "EX=first_touch"}).output, !ContainsSubstring("Score"));
    CHECK_THAT(home.make({"check", "EX=first_touch", "FILE=" + chosen.solution().string()}).output,
               ContainsSubstring("starter       yours    solution\n"));
    CHECK_FALSE(who.best_score(chosen));

    os::write_file(who.file(chosen), solved);
    // The starter moves both arrays, of 270,001 floats each, to the GPU.
    CHECK_THAT(
        home.make({"check", "EX=first_touch"}).output,
        ContainsSubstring("your best    solution\n"
                          "    bytes moved         2.1 MiB         0 B         0 B         0 B\n"));
    CHECK(who.best_score(chosen).value().modelled_ns > 0);
}

TEST_CASE("the starter of an earlier release is not taken for work") {
    enter_root();
    const exercise chosen = {"01_basics/01_a"};
    const os::scratch_folder course;
    os::write_file(course / chosen.starter(), std::string(300, 'x'));
    os::write_file(course / "support/course/update/releases.txt", "");
    testing::passed(os::run({fs::absolute("support/course/update/note-release.sh"), chosen.folder},
                            {.directory = course.path()}));
    os::write_file(course / chosen.starter(), "reworded");
    fs::current_path(course.path());

    const student who("");
    os::write_file(who.file(chosen), std::string(300, 'x'));
    CHECK(who.state_of(chosen) == state::not_started);
    os::write_file(who.file(chosen), std::string(299, 'x') + 'y');
    CHECK(who.state_of(chosen) == state::unchecked);
    CHECK(first_release_of(chosen) == 1);
    CHECK(first_release_of({"01_basics/02_b"}) == 2);
    enter_root();
}
