// What an instructor types: make grade, make handout and make workspace.

#include "classroom/formats.hpp"
#include "classroom/tests/made_up_class.hpp"
#include "classroom/tests/small_class.hpp"

using namespace workbook;
using classroom::own_file;
using classroom::small_class;

namespace {

os::process_result make_in(const fs::path& folder, strings command) {
    command.insert(command.begin(), {"make", "BACKEND=sim", "NVCC=no-nvcc"});
    return os::run(command, {.environment = {{"WORKBOOK_HOME", {}}}, .directory = folder});
}

}  // namespace

TEST_CASE("a class with a loop, a crash, missing files and CRLF gets the right grades") {
    solution();
    const classroom::made_up_class students(
        4, {exercise_named("first_kernel"), exercise_named("explicit_copies")});
    testing::passed(
        sandbox().make({"grade", "EX=first_kernel,explicit_copies", "WORKBOOK_SECONDS=1",
                        "SUBMISSIONS=" + students.submissions().string(),
                        "GRADES=" + students.grades().string()}));
    CHECK(students.mistakes().empty());
    CHECK_THAT(os::read_file(students.grades() / "junit.xml"),
               ContainsSubstring(R"(<testsuites tests="8" failures="4" errors="0">)") &&
                   ContainsSubstring(R"x(<testsuite name="&lt;b&gt;&amp;&quot;$(id)&quot;")x"));
}

TEST_CASE("a class of 60 gets the same gradebook from each platform's download", "[full]") {
    solution();
    const classroom::made_up_class students(
        60, {exercise_named("first_kernel"), exercise_named("explicit_copies")});
    const auto grade = [&](const fs::path& submissions) {
        testing::passed(sandbox().make({"grade", "EX=first_kernel,explicit_copies",
                                        "WORKBOOK_SECONDS=1", "SUBMISSIONS=" + submissions.string(),
                                        "ROSTER=" + students.roster().string(),
                                        "GRADES=" + students.grades().string()}));
        CHECK(students.mistakes().empty());
        return os::read_file(students.grades() / "gradebook.csv");
    };
    const std::string from_folders = grade(students.submissions());
    for (const fs::path& download : students.downloads()) {
        CAPTURE(download);
        CHECK(grade(download) == from_folders);
    }
}

TEST_CASE("the instructor sees each student's notes, and the class by exercise") {
    const small_class students;
    students.hand_in("clone/solutions/" + own_file, solution());
    students.hand_in("clone/solutions/01_basics/01_first_kernel/answers.txt", "");
    students.hand_in("clone/" + own_file, starter());
    students.hand_in("header/First_Kernel (1).cu", "#include \"lib/mine.cuh\"\n");
    students.hand_in("header/lib/mine.cuh", solution());
    students.hand_in("link/notes.txt", "");
    fs::create_symlink(fs::absolute("solutions/" + own_file), students / "in/link/first_kernel.cu");
    students.hand_in("mention/first_kernel.cu", "#define FROM \"solutions/\"\n" + solution());
    students.hand_in("wide/first_kernel.cu", std::string("\xFF\xFE/\0/\0", 6));
    students.hand_in("first_kernel.cu", "");
    os::write_file(students / "roster", "absent\nclone\nheader\nlink\nmention\nwide\n");

    CHECK_THAT(students.grade({"ROSTER=" + (students / "roster").string()}).output,
               ContainsSubstring(R"(
    0/1   absent: 1 missing
            Handed in nothing.
    0/1   clone: 1 not started
    1/1   header
    0/1   link: 1 not yet
            first_kernel.cu is a link, or not a file. Hand in the file itself.
    1/1   mention
    0/1   wide: 1 not yet
            first_kernel.cu is not plain text. If it is UTF-16, save it as UTF-8.
)") && ContainsSubstring("Passing over first_kernel.cu"));
    CHECK_THAT(students.output("by-exercise.csv"),
               ContainsSubstring("\nfirst_kernel,2,2,1,1,0,0,1\n"));
    CHECK_THAT(students.output("hand-ins.csv"), ContainsSubstring("Handed in nothing."));
    CHECK_THAT(students.feedback("link"), ContainsSubstring("is a link"));
}

TEST_CASE("an answer that includes the course's own code is refused, and a copy is flagged",
          "[full]") {
    const small_class students;
    const std::string kernel = "pixeltrack/kernels/hits.cu";
    students.hand_in("copy/hits.cu",
                     os::read_file(testing::root_folder() / "04_pixel_pipeline" / kernel));
    students.hand_in("macro/hits.cu",
                     "#define IT <../04_pixel_pipeline/" + kernel + ">\n#include IT\n");
    students.hand_in("plain/hits.cu", "#include \"" + kernel + "\"\n");
    CHECK_THAT(students.grade({"EX=hits"}).output,
               ContainsSubstring("1/1   copy\n            FLAG  hits is the same code as 04_"));
    CHECK_THAT(students.feedback("copy"), !ContainsSubstring("same code"));
    const auto refusal = ContainsSubstring(kernel + ", which is the course's own code");
    CHECK_THAT(students.feedback("macro"), refusal);
    CHECK_THAT(students.feedback("plain"), refusal);
    CHECK_THAT(sandbox()
                   .make({"check", "EX=hits", "FILE=" + (students / "in/plain/hits.cu").string()})
                   .output,
               refusal);
}

TEST_CASE("a student's own header is found by make check too") {
    const os::scratch_folder folder;
    os::write_file(folder / "answer.cu", "#include \"mine.cuh\"\n");
    os::write_file(folder / "mine.cuh", solution());
    CHECK_THAT(sandbox()
                   .make({"check", "EX=first_kernel", "FILE=" + (folder / "answer.cu").string()})
                   .output,
               ContainsSubstring("PASS"));
}

TEST_CASE("a request that makes no sense is refused, and another's gradebook stays") {
    const small_class students;
    CHECK_THAT(students.grade().output, ContainsSubstring("is not a folder"));
    students.hand_in("one/notes.txt", "");
    CHECK_THAT(students.grade({"EX=frist"}).output, ContainsSubstring("no exercise 'frist'"));
    CHECK_THAT(students.grade({"EX=firstkernel"}).output, ContainsSubstring("mean first_kernel?"));
    CHECK_THAT(students.grade({"MEMORY_MIB=2G"}).output, ContainsSubstring("2G is not a number"));
    CHECK_THAT(students.grade({"SANDBOX=no"}).output, ContainsSubstring("Use one of: on off"));
    os::write_file(students / "out/gradebook.csv", "mine");
    CHECK_THAT(students.grade().output, ContainsSubstring("so it stays"));
    CHECK(os::read_file(students / "out/gradebook.csv") == "mine");
}

TEST_CASE("any name stays text") {
    CHECK(classroom::one_line("é\n\x1b\xff\xc0\xaf\xed\xa0\x80漢\xe6") ==
          R"(é\x0a\x1b\xff\xc0\xaf\xed\xa0\x80漢\xe6)");
    const classroom::plan planned = {.students = {{"+1"}, {" @a"}, {"-"}, {"a-b"}}};
    CHECK_THAT(classroom::to_gradebook(planned, {4, classroom::marks()}),
               ContainsSubstring("\n\"'+1\",0,0,1\n\"' @a\",0,0,1\n\"'-\",0,0,1\n\"a-b\",0,0,1\n"));

    const small_class students;
    students.hand_in(
        "submission_metadata.yml",
        "submission_1: {:submitters: [{:name: ../../x}, {:name: ..}]}\n"
        "submission_2: {:submitters: [{:name: Lee, :sid: =1}, {:name: Lee, :sid: 2}]}\n");
    REQUIRE(students.grade().status == 0);
    for (const std::string name : {".._.._x", "_..", "Lee (=1)", "Lee (2)"})
        CHECK_THAT(students.feedback(name), ContainsSubstring("0 of 1 passed"));
    CHECK_THAT(students.output("hand-ins.csv"), ContainsSubstring("\"Lee (=1)\",\"'=1\""));
}

TEST_CASE("a machine that cannot check fails nobody", "[full]") {
    const small_class students;
    students.hand_in("one/first_kernel.cu", solution());
    // It compiles make's small probe, and no exercise.
    testing::write_script(students / "nvcc", "case $* in *first_kernel*) exit 1; esac");
    CHECK(students.grade({"NVCC=" + (students / "nvcc").string()}).status != 0);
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
               ContainsSubstring("/HANDOUT.md") && ContainsSubstring("/checker/test.cpp") &&
                   ContainsSubstring("/study/build.mk") && !ContainsSubstring("/solutions") &&
                   !ContainsSubstring("answers.txt") && !ContainsSubstring("backup") &&
                   !ContainsSubstring("/try.cu") && !ContainsSubstring("/.git/"));
    CHECK(os::run({"tar", "-xOf", archive, "unified-memory-workbook/" + own_file}).output ==
          os::read_file(exercise_named("first_kernel").starter()));
}
