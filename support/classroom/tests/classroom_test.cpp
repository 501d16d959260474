// What an instructor types: make grade, make handout and make workspace.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "classroom/formats.hpp"
#include "classroom/tests/made_up_class.hpp"
#include "workbook/tests/answers.hpp"
#include "workbook/tests/sandbox.hpp"

using namespace workbook;
using Catch::Matchers::ContainsSubstring;

namespace {

const std::string own_file = "01_basics/01_first_kernel/first_kernel.cu";

std::string solution() {
    enter_root();
    const fs::path path = exercise_named("first_kernel").solution();
    if (!fs::exists(path)) SKIP("this copy of the course has no solutions");
    return read_source(path);
}

// A class that hands in first_kernel.
class small_class : public os::scratch_folder {
public:
    void hand_in(const fs::path& file, const std::string& text) const {
        os::write_file(path() / "in" / file, text);
    }

    os::process_result grade(std::vector<std::string> more = {}) const {
        more.insert(more.begin(),
                    {"grade", "EX=first_kernel", "GRADES=" + (path() / "out").string(),
                     "SUBMISSIONS=" + (path() / "in").string()});
        return instructor_.make(more);
    }

    std::string feedback(const std::string& name) const {
        return os::read_file(path() / "out/feedback" / name / "feedback.txt");
    }

private:
    sandbox instructor_;
};

os::process_result make_in(const fs::path& folder, std::vector<std::string> command) {
    command.insert(command.begin(), {"make", "BACKEND=sim", "NVCC=no-nvcc"});
    return os::run(command, {.environment = {{"WORKBOOK_HOME", {}}}, .directory = folder});
}

}  // namespace

TEST_CASE("a class with a loop, a crash, missing files and CRLF gets the right grades") {
    solution();
    const classroom::made_up_class students(
        4, {exercise_named("first_kernel"), exercise_named("explicit_copies")});
    const os::process_result result = sandbox().make(
        {"grade", "EX=first_kernel,explicit_copies", "WORKBOOK_SECONDS=1",
         "SUBMISSIONS=" + students.submissions().string(), "GRADES=" + students.grades().string()});
    INFO(result.output);
    REQUIRE(result.status == 0);
    CHECK(students.mistakes().empty());
    CHECK_THAT(os::read_file(students.grades() / "junit.xml"),
               ContainsSubstring(R"(<testsuites tests="8" failures="4" errors="0">)") &&
                   ContainsSubstring(R"x(<testsuite name="&lt;b&gt;&amp;&quot;$(id)&quot;")x"));
}

TEST_CASE("only the student's own exercise file counts") {
    const small_class students;
    students.hand_in("clone/solutions/" + own_file, solution());
    students.hand_in("clone/build/exercises/first_kernel/run/first_kernel.cu", solution());
    students.hand_in("include/first_kernel.cu", "#include \"../solutions/" + own_file + "\"\n");
    students.hand_in("two/a/first_kernel.cu", solution());
    students.hand_in("two/b/first_kernel.cu", "");
    students.hand_in("nested/course/" + own_file,
                     os::read_file(exercise_named("first_kernel").starter()));
    students.hand_in("nested/old/first_kernel.cu", solution());
    students.hand_in("wide/first_kernel.cu", std::string("\xFF\xFE/\0/\0", 6));
    students.hand_in("link/notes.txt", "");
    fs::create_symlink(fs::absolute("solutions/" + own_file), students / "in/link/first_kernel.cu");
    students.hand_in("late.zip", "");

    CHECK_THAT(students.grade().output,
               ContainsSubstring("Passing over late.zip") && !ContainsSubstring("1/1"));
    CHECK_THAT(students.feedback("clone"), ContainsSubstring("MISSING"));
    CHECK_THAT(students.feedback("include"), ContainsSubstring("includes a file from solutions/"));
    CHECK_THAT(students.feedback("two"), ContainsSubstring("b/first_kernel.cu differ"));
    CHECK_THAT(students.feedback("nested"), ContainsSubstring("NOT STARTED"));
    CHECK_THAT(students.feedback("wide"), ContainsSubstring("FAIL  first_kernel.cu is not plain"));
    CHECK_THAT(students.feedback("link"), ContainsSubstring("is a link"));

    fs::remove_all(students / "in/two");
    CHECK(students.grade().status == 0);
    CHECK_FALSE(fs::exists(students / "out/feedback/two"));
}

TEST_CASE("work that was handed in and not checked is named to the instructor") {
    const small_class students;
    students.hand_in("erin/First_Kernel (1).cu", solution());
    students.hand_in("gina/hw.tar.gz", "");
    students.hand_in("hal/a/first_kernel.cu",
                     read_source(exercise_named("first_kernel").starter()));
    students.hand_in("hal/b/first_kernel.cu", solution());
    students.hand_in("ida/notes.txt", "");
    CHECK_THAT(students.grade().output, ContainsSubstring(R"(
    0/1   erin: 1 missing
            First_Kernel (1).cu counts only if it is named first_kernel.cu.
    0/1   gina: 1 missing
            hw.tar.gz has not been unpacked.
    1/1   hal
    0/1   ida: 1 missing

)"));
    CHECK_THAT(students.feedback("erin"), ContainsSubstring("First_Kernel (1).cu"));
}

TEST_CASE("a request that makes no sense is refused, and another's gradebook stays") {
    const small_class students;
    CHECK_THAT(students.grade().output, ContainsSubstring("is not a folder"));
    students.hand_in("one/notes.txt", "");
    CHECK_THAT(students.grade({"EX=frist"}).output, ContainsSubstring("no exercise 'frist'"));
    CHECK_THAT(students.grade({"EX=firstkernel"}).output, ContainsSubstring("mean first_kernel?"));
    CHECK_THAT(students.grade({"MEMORY_MIB=2G"}).output, ContainsSubstring("2G is not a number"));
    os::write_file(students / "out/gradebook.csv", "mine");
    CHECK_THAT(students.grade().output, ContainsSubstring("so it stays"));
    CHECK(os::read_file(students / "out/gradebook.csv") == "mine");
}

TEST_CASE("any name stays text") {
    CHECK(classroom::one_line("é\n\x1b\xff\xc0\xaf\xed\xa0\x80漢\xe6") ==
          R"(é\x0a\x1b\xff\xc0\xaf\xed\xa0\x80漢\xe6)");
    classroom::plan planned = {};
    planned.students = {"+1", " @a", "-", "a-b"};
    CHECK_THAT(classroom::to_csv(planned, {4, classroom::marks()}),
               ContainsSubstring("\n\"'+1\",0,0,1\n\"' @a\",0,0,1\n\"'-\",0,0,1\n\"a-b\",0,0,1\n"));
}

TEST_CASE("memory, output and stray processes are limited", "[full]") {
    const small_class students;
    const auto hand_in = [&](const std::string& name, const std::string& code) {
        students.hand_in(
            name + "/first_kernel.cu",
            "#include <unistd.h>\n" + edited(solution(), "scale<<<", code + "scale<<<"));
    };
    const std::string pid_file = students / "pid";
    hand_in("memory", "for (;;) { char* volatile kept = new char[1 << 26]; (void)kept; }");
    hand_in("output", "for (;;) std::printf(\"%9999d\", 1);");
    hand_in("sleep", "for (;;) sleep(1);");
    hand_in("stray",
            "if (pid_t child = fork(); child == 0) { sleep(60); _exit(0); } else {"
            "FILE* file = fopen(\"" +
                pid_file +
                "\", \"w\");"
                "fprintf(file, \"%d\", child); fclose(file); _exit(3); }");
    students.hand_in("compiler/first_kernel.cu", "#include \"/dev/zero\"\n");
    students.hand_in("right/first_kernel.cu", solution());

    CHECK(students.grade({"WORKBOOK_SECONDS=2", "MEMORY_MIB=1024"}).status == 0);
    CHECK_THAT(students.feedback("memory"), ContainsSubstring("bad_alloc"));
    CHECK_THAT(students.feedback("output"), ContainsSubstring("never stopped printing"));
    CHECK_THAT(students.feedback("sleep"), ContainsSubstring("did not finish"));
    CHECK_THAT(students.feedback("compiler"), ContainsSubstring("out of memory"));
    CHECK_THAT(students.feedback("right"), ContainsSubstring("1 of 1 passed"));
    CHECK(kill(std::stoi(os::read_file(pid_file)), 0) != 0);
}

TEST_CASE("a machine that cannot check fails nobody", "[full]") {
    const small_class students;
    students.hand_in("one/first_kernel.cu", solution());
    CHECK(students.grade({"NVCC=false"}).status != 0);
    CHECK_THAT(os::read_file(students / "out/gradebook.csv"), ContainsSubstring(",cannot run,"));
    CHECK_THAT(os::read_file(students / "out/junit.xml"), ContainsSubstring("errors=\"1\""));
}

TEST_CASE("a workspace has files of its own, and a handout made from it has none of them") {
    const std::string solved = solution();
    const os::scratch_folder scratch;
    const fs::path workspace = scratch / "mine";
    const std::string original = os::read_file(own_file);
    const auto set_up = [&](const fs::path& to) {
        return make_in(".", {"workspace", "TO=" + to.string()});
    };
    CHECK_THAT(set_up(scratch / "my work").errors, ContainsSubstring("holds a space"));
    REQUIRE(set_up(workspace).status == 0);
    CHECK_THAT(set_up(scratch.path()).errors, ContainsSubstring("is not empty"));

    std::ofstream(workspace / own_file) << solved;
    os::write_file(workspace / (own_file + ".backup-1"), solved);
    os::write_file(workspace / "01_basics/01_first_kernel/try.cu", solved);
    os::write_file(workspace / "02_managed/week2/bob/try.cu", solved);
    CHECK(set_up(workspace).status == 0);
    CHECK(os::read_file(workspace / own_file) == solved);
    CHECK(os::read_file(own_file) == original);

    REQUIRE(make_in(workspace, {"handout", "BUILD=build"}).status == 0);
    const std::string archive = workspace / "build/unified-memory-workbook.tar.gz";
    CHECK_THAT(os::run({"tar", "-tf", archive}).output,
               ContainsSubstring("/checker/test.cpp") && ContainsSubstring("/study/build.mk") &&
                   !ContainsSubstring("/solutions") && !ContainsSubstring("answers.txt") &&
                   !ContainsSubstring("backup") && !ContainsSubstring("/try.cu") &&
                   !ContainsSubstring("/.git/"));
    CHECK(os::run({"tar", "-xOf", archive, "unified-memory-workbook/" + own_file}).output ==
          os::read_file(exercise_named("first_kernel").starter()));
}
