// The student's commands, typed as a student would, on first_kernel.

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <functional>
#include <thread>

#include "testing/nvcc.hpp"
#include "workbook/driver/fair_clock.hpp"
#include "workbook/grading/program.hpp"
#include "workbook/loop/student.hpp"
#include "workbook/tests/known_files.hpp"

using namespace workbook;

namespace {

const std::string name = "first_kernel";

std::string check(const std::string& source, strings more = {}) {
    const sandbox student;
    os::write_file(student.file(name), source);
    more.insert(more.begin(), "check");
    const os::process_result result = student.make(more);
    CHECK((result.status == 0) == holds(result.output, "PASS  "));
    return result.output;
}

}  // namespace

TEST_CASE("progress follows the file, and reset keeps every backup") {
    const sandbox student;
    const auto progress = [&] { return student.make({"progress", "EX=" + name}).output; };
    CHECK_THAT(progress(), ContainsSubstring("not started"));

    os::write_file(student.file(name), solution());
    CHECK_THAT(student.make({"check"}).output, ContainsSubstring("PASS  first_kernel") &&
                                                   ContainsSubstring("not compiled by nvcc") &&
                                                   ContainsSubstring("391 blocks") &&
                                                   ContainsSubstring("Next: explicit_copies"));
    CHECK_THAT(progress(), ContainsSubstring("1 of 1 solved") && !ContainsSubstring("Checking"));

    os::write_file(student.file(name), "broken");
    CHECK_THAT(progress(), ContainsSubstring("not yet") && ContainsSubstring("0 of 1 solved"));
    CHECK(student.make({"reset", "EX=" + name}).status == 0);
    CHECK(os::read_file(student.file(name)) == os::read_file(exercise_named(name).starter()));

    os::write_file(student.file(name), solution());
    CHECK_THAT(progress(), ContainsSubstring("1 of 1 solved") && !ContainsSubstring("Checking"));
    CHECK(student.make({"reset", "EX=" + name}).status == 0);
    CHECK(os::read_file(student.file(name).string() + ".backup-1") == "broken");
    CHECK(os::read_file(student.file(name).string() + ".backup-2") == solution());

    os::write_file(student.home() / ".progress" / name, "format 2\n");
    CHECK_THAT(student.make({"hint"}).output, ContainsSubstring("is in format 2"));
}

TEST_CASE("notes that were cut short anywhere never turn a pass into a failure") {
    const sandbox home;
    const exercise chosen = exercise_named(name);
    const student who(home.home());
    os::write_file(who.file(chosen), "solved");
    who.record(chosen, "solved", true);
    const fs::path notes = home.home() / ".progress" / name;
    const std::string whole = os::read_file(notes);
    REQUIRE(whole.starts_with("format 1\n"));
    REQUIRE(who.state_of(chosen) == state::solved);

    for (std::size_t length = 0; length < whole.size(); ++length) {
        // A loss of power may leave zeros, and an editor ends the last line.
        for (const std::string& tail : {std::string(), std::string(9, '\0'), std::string("\n")}) {
            const std::string damaged = whole.substr(0, length) + tail;
            if (damaged == whole) continue;
            CAPTURE(damaged);
            os::write_file(notes, damaged);
            CHECK(who.state_of(chosen) == state::unchecked);
        }
    }
}

TEST_CASE("the electives come after the whole main path") {
    enter_root();
    const std::vector<exercise> all = find_exercises();
    const auto first = std::ranges::find_if(all, &exercise::is_elective);
    REQUIRE(first != all.end());
    CHECK(first[-1].name() == "migration_budget");
    CHECK(std::all_of(first, all.end(), std::mem_fn(&exercise::is_elective)));
    CHECK_THAT(sandbox().make({"progress"}).output, ContainsSubstring("02_managed, electives\n"));
}

TEST_CASE("the exercises on threads come between stages 03 and 04, with their own lesson") {
    enter_root();
    const std::vector<exercise> all = find_exercises();
    const auto first = std::ranges::find(all, std::string("coalescing"), &exercise::name);
    REQUIRE(all.end() - first > 5);
    CHECK(first[-1].stage() == "03");
    CHECK(first[4].name() == "label_runs");
    CHECK(first[5].name() == "conditions");

    const sandbox student;
    CHECK_THAT(student.make({"EX=compact"}).output, ContainsSubstring("01_basics/threads.md"));
    CHECK_THAT(student.make({}).output, ContainsSubstring("01_basics/README.md"));
    for (const exercise& each : std::ranges::subrange(all.begin(), first)) {
        os::write_file(student.file(each.name()), "solved");
        workbook::student(student.home()).record(each, "solved", true);
    }
    CHECK_THAT(student.make({"progress"}).output,
               ContainsSubstring("01_basics, after stage 03") &&
                   ContainsSubstring("Next: coalescing") &&
                   ContainsSubstring("its lesson, 01_basics/threads.md") &&
                   !ContainsSubstring("can wait"));
    CHECK_THAT(student.make({"progress", "STAGE=01"}).output,
               ContainsSubstring("can wait until after stage 03"));
}

TEST_CASE("hints come one at a time, and the solution as a difference") {
    const sandbox student;
    CHECK_THAT(student.make({"hint"}).output,
               ContainsSubstring("Hint 1 of 3") && !ContainsSubstring("Hint 2"));
    CHECK_THAT(student.make({"hint"}).output,
               ContainsSubstring("Hint 2 of 3") && !ContainsSubstring("Hint 3"));
    REQUIRE_FALSE(solution().empty());
    CHECK_THAT(student.make({"solution"}).output, ContainsSubstring("\n+    if (i < count)"));
}

TEST_CASE("a request that makes no sense names the remedy") {
    const sandbox student;
    const auto refusal = [&](const std::vector<std::string>& arguments) {
        const os::process_result result = student.make(arguments);
        CHECK(result.status != 0);
        return result.output;
    };
    CHECK_THAT(refusal({"check", "EX=frist_kernal"}),
               ContainsSubstring("Did you mean EX=first_kernel?"));
    CHECK_THAT(refusal({"check", "EX=1"}), ContainsSubstring("They go by name"));
    CHECK_THAT(refusal({"hint", name}), ContainsSubstring("make hint EX=first_kernel"));
    CHECK_THAT(refusal({"test", "-n", "EX=frist"}), ContainsSubstring("no exercise 'frist'"));
    CHECK_THAT(refusal({"reset"}), ContainsSubstring("make reset EX=name"));
    CHECK_THAT(refusal({"check", "FILE=a.cu"}), ContainsSubstring("with EX=name"));
    CHECK_THAT(refusal({"check", "EX=" + name, "FILE=$(error x) it's.cu"}),
               ContainsSubstring("There is no file $(error x) it's.cu"));
    CHECK_THAT(refusal({"check", "BACKEND=gpu"}), ContainsSubstring("CANNOT RUN  BACKEND=gpu"));
    fs::remove(student.file(name));
    CHECK_THAT(refusal({"check"}),
               ContainsSubstring("make reset EX=first_kernel") && !ContainsSubstring("make hint"));
}

TEST_CASE("a starter that has changed is pointed out, unless a release changed it") {
    const fs::path program = fs::absolute(enter_root()) / "bin/workbook";
    const exercise chosen = exercise_named(name);
    const os::scratch_folder course;
    os::write_file(course / chosen.starter(), "// A starter.");
    const auto reset = [&] {
        const fs::path own = course / chosen.folder / chosen.file_name();
        os::write_file(own, "// Mine.");
        fs::last_write_time(own, fs::last_write_time(own) - std::chrono::hours(1));
        return os::run({program, "reset"},
                       {{{"WORKBOOK_EX", name}, {"WORKBOOK_BUILD", "build"}, {"WORKBOOK_HOME", {}}},
                        course.path()})
            .output;
    };
    CHECK_THAT(reset(), ContainsSubstring("starter.txt has changed"));

    os::write_file(course / "support/course/update/releases.txt", "");
    os::run({fs::absolute("support/course/update/note-release.sh"), chosen.folder},
            {.directory = course.path()});
    CHECK_THAT(reset(),
               ContainsSubstring("the starter again") && !ContainsSubstring("starter.txt"));
}

TEST_CASE("FILE= is relative to the folder, may come from Windows, and is not progress") {
    const sandbox student;
    const fs::path file = student.home() / "my kernel.txt";
    os::write_file(file, "\xEF\xBB\xBF" + grading::replaced(solution(), "\n", "\r\n"));
    const fs::path folder = fs::absolute(exercise_named(name).folder);
    const os::process_result result = student.make(
        {"check", "FILE=" + fs::relative(file, folder).string()}, {.directory = folder});
    CHECK_THAT(result.output, ContainsSubstring("PASS  first_kernel"));
    CHECK_THAT(student.make({"progress"}).output, ContainsSubstring("\n0 of "));
}

TEST_CASE("a file that does not build, or does not return, gets a readable NOT YET") {
    CHECK_THAT(check(solution_with("scale<<1, 1>>(values, count, factor);")),
               ContainsSubstring("does not compile\n  first_kernel.cu:") &&
                   ContainsSubstring("three angle brackets") && !ContainsSubstring("make hint"));
    CHECK_THAT(check(""), ContainsSubstring("undefined reference to `scale_on_device"));
    CHECK_THAT(check(std::string("\xFF\xFE/\0/\0", 6)), ContainsSubstring("save it as UTF-8"));
    CHECK_THAT(check(solution_with("std::puts(\"Right: all\"); std::exit(0);")),
               ContainsSubstring("exited with status 0 before"));
    CHECK_THAT(check(solution_with("std::abort();")),
               ContainsSubstring("NOT YET") && ContainsSubstring("crashed"));
    CHECK_THAT(
        check("#include <csignal>\n" + solution_with("if (count == 257) raise(SIGSEGV);")),
        ContainsSubstring("Segmentation fault") && ContainsSubstring("trial with size 257."));
    CHECK_THAT(check(solution_with("for (volatile int i = 0; i == 0;) {}"), {"WORKBOOK_SECONDS=1"}),
               ContainsSubstring("NOT YET") && ContainsSubstring("loop"));
}

TEST_CASE("make run names the trial by what it is about, or else by its size", "[full]") {
    const auto run = [](const std::string& chosen) {
        return sandbox()
            .make({"run", "EX=" + chosen, "FILE=" + solution_file(chosen).string()})
            .output;
    };
    CHECK_THAT(run(name), ContainsSubstring("What moved, with size 100,003 (simulated)"));
    CHECK_THAT(run("hits"), ContainsSubstring("What moved, with your step alone, on two ordinary"));
}

TEST_CASE("a program that sleeps or prints for ever is stopped", "[full]") {
    CHECK_THAT(check(solution_with("for (;;) sleep(1);"), {"WORKBOOK_SECONDS=1"}),
               ContainsSubstring("NOT YET") && ContainsSubstring("loop"));
    CHECK_THAT(check(solution_with("for (;;) std::printf(\"%9999d\", 1);")),
               ContainsSubstring("never stopped printing"));
}

TEST_CASE("the checker gives up on a trace that it cannot get through", "[full]") {
    const os::scratch_folder folder;
    const fs::path program = folder / "program";
    // Its trace never ends.
    testing::write_script(program, R"(
        echo 'Right: all' > $WORKBOOK_REPORT
        mkfifo $SIM_TRACE
        (echo '{"header":{"version":2}}'; yes '{"touch":{}}') > $SIM_TRACE &)");
    const fs::path test = enter_root() / "exercises" / name / "test";
    const os::process_result result =
        os::run({test}, {.environment = {{"WORKBOOK_SECONDS", "1"},
                                         {grading::program_variable, program},
                                         {grading::checker_variable, folder.path()}}});
    CHECK(result.status == static_cast<int>(grading::grade::not_yet));
    CHECK_THAT(result.output, ContainsSubstring("the checker ran out of time"));
}

TEST_CASE("the fair clock counts sleep in full, and an awake thread only while it has a core") {
    const std::chrono::hours pause(1);
    driver::fair_clock clock;
    CHECK(clock.advance(getpid(), pause) == pause);

    std::atomic<bool> is_spinning = false;
    const std::jthread spinner([&](const std::stop_token& told) {
        while (!told.stop_requested()) is_spinning = true;
    });
    while (!is_spinning) std::this_thread::yield();
    CHECK(clock.advance(getpid(), pause) < 2 * pause - std::chrono::minutes(1));
}

TEST_CASE("nvcc has the last word on a pass", "[full]") {
    testing::require_nvcc();
    const std::string nvcc = "NVCC=" + testing::nvcc();
    CHECK_THAT(check(solution(), {nvcc}), ContainsSubstring("ok    nvcc compiles it"));
    const std::string source =
        "float same(float x) { return x; }\n" + edited(solution(), "*= factor", "*= same(factor)");
    CHECK_THAT(check(source, {nvcc}), ContainsSubstring("NOT YET") && ContainsSubstring("same"));
}

TEST_CASE("watch checks on saving, even a version that passed before, and moves on", "[full]") {
    const sandbox student;
    const std::string solved = solution();
    os::write_file(student.file(name), solved);
    REQUIRE(student.make({"check"}).status == 0);
    REQUIRE(student.make({"reset", "EX=" + name}).status == 0);

    // Acts on what make has printed so far, however long that takes.
    const auto play_student = [&](std::chrono::seconds) {
        pid_t make = 0;
        std::ifstream("/proc/thread-self/children") >> make;
        const std::string output = os::read_file("/proc/" + std::to_string(make) + "/fd/1");
        if (holds(output, "first_kernel.cu. Save it")) os::write_file(student.file(name), solved);
        if (holds(output, "explicit_copies.cu. Save it")) kill(-make, SIGKILL);
    };
    CHECK_THAT(
        student.make({"watch"}, {.time_limit = std::chrono::minutes(5), .on_wait = play_student})
            .output,
        ContainsSubstring("NOT YET  first_kernel") && ContainsSubstring("PASS  first_kernel") &&
            ContainsSubstring("explicit_copies.cu. Save it") &&
            !ContainsSubstring("NOT YET  explicit_copies"));
    CHECK_THAT(student.make({"run"}).output, ContainsSubstring("solved: make run EX=first_kernel"));
}

TEST_CASE("a GPU gets no work that it may not have, and a broken one is the machine's fault",
          "[full]") {
    testing::require_nvcc();
    const sandbox student;
    // nvidia-smi claims a GPU, and CUDA is then shown none, so no real one is ever used.
    const fs::path fake_smi = student.home() / "bin/nvidia-smi";
    testing::write_script(fake_smi, "echo 9.0");
    const auto check_solution = [&](const std::string& exercise_name) {
        return student
            .make({"check", "BACKEND=gpu", "MANAGED=off", "NVCC=" + testing::nvcc(),
                   "EX=" + exercise_name, "FILE=" + solution_file(exercise_name).string()},
                  {.environment = {{"PATH", fake_smi.parent_path().string() + ":" +
                                                grading::variable("PATH")},
                                   {"CUDA_VISIBLE_DEVICES", "99"}}})
            .output;
    };
    CHECK_THAT(check_solution("missing_wait"),
               ContainsSubstring("PASS") && ContainsSubstring("MANAGED=off"));
    CHECK_THAT(check_solution("oversubscription"),
               ContainsSubstring("PASS") && ContainsSubstring("filling a real card"));
    // Its checker uses managed memory only in the simulator.
    CHECK_THAT(check_solution("hits"), ContainsSubstring("CUDA cannot start"));
    CHECK_THAT(check_solution(name),
               ContainsSubstring("CANNOT RUN") && ContainsSubstring("CUDA cannot start"));
}
