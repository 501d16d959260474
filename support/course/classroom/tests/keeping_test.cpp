// No grade is lost or misplaced, whatever happens between one make grade and the next.

#include <future>

#include "classroom/tests/small_class.hpp"

using namespace classroom;

TEST_CASE("grading again checks only what has changed, and keeps the last grades") {
    const small_class students;
    students.hand_in("bo/first_kernel.cu", solution());
    students.hand_in("cy/first_kernel.cu", "oops");
    CHECK_THAT(students.grade().output, ContainsSubstring("Checking 2 different files."));
    const std::string first = students.output("gradebook.csv");

    fs::rename(students / "in/cy", students / "in/di");
    students.hand_in("ann/first_kernel.cu", "late");
    CHECK_THAT(students.grade().output, ContainsSubstring("Checking 1 different file."));
    CHECK_THAT(students.output("gradebook.csv"),
               EndsWith("\"ann\",0,1,not yet,1\n\"bo\",1,1,pass,1\n\"di\",0,1,not yet,1\n"));
    CHECK_FALSE(fs::exists(students / "out/feedback/cy"));
    CHECK(students.output("earlier/1/gradebook.csv") == first);
    CHECK_THAT(students.output("earlier/1/feedback/cy/feedback.txt"), ContainsSubstring("oops"));

    CHECK_THAT(students.grade({"WORKBOOK_SECONDS=9"}, "grade-plan").output,
               ContainsSubstring("Checking 3 "));
}

TEST_CASE("a mark is not reused once the checker or the simulator has changed") {
    const small_class students;
    students.hand_in("ann/first_kernel.cu", "oops");
    // A copy of the parts that a check uses, which this test may change.
    const fs::path build = students / "build";
    const fs::path real = fs::absolute(workbook::enter_root());
    for (const char* part : {"exercises/first_kernel", "bin/simcc", "lib", "include"}) {
        fs::create_directories((build / part).parent_path());
        fs::copy(real / part, build / part, fs::copy_options::recursive);
    }
    for (const char* name : {"sim.compile", "sim.link"}) {
        const fs::path file = build / "exercises/first_kernel" / name;
        std::string command = os::read_file(file);
        os::write_file(file, command.replace(0, command.find('\n'), build / "bin/simcc"));
    }
    const auto tool = [&](const std::string& step) {
        return os::run({real / "bin/grade", step, students / "out", "EX=first_kernel", "CXX=g++",
                        "SUBMISSIONS=" + (students / "in").string(), "BUILD=" + build.string(),
                        "WORKBOOK_SECONDS=10", "MEMORY_MIB=2048"});
    };
    testing::passed(tool("all"));
    for (const char* part : {"exercises/first_kernel/test", "lib/libcudasim.a", "bin/simcc",
                             "include/simcc/cuda_runtime.h"}) {
        CAPTURE(part);
        const std::string before = os::read_file(build / part);
        std::ofstream(build / part, std::ios::app) << "\n";
        CHECK_THAT(tool("plan").output, ContainsSubstring("Checking 1 "));
        std::ofstream(build / part) << before;
        CHECK_THAT(os::run({real / "bin/grade", "run", students / "out"}).errors,
                   ContainsSubstring("has changed"));
        CHECK_THAT(tool("plan").output, ContainsSubstring("Checking 0 "));
    }
}

TEST_CASE("a second make grade is refused, and a killed one leaves the last grades") {
    const small_class students;
    students.hand_in("ann/first_kernel.cu", "oops");
    REQUIRE(students.grade().status == 0);
    const std::string first = students.output("gradebook.csv");

    students.hand_in("bo/first_kernel.cu",
                     "#include <unistd.h>\nint slept = sleep(999);\n" + solution());
    std::atomic<bool> is_enough = false;
    auto slow = std::async(std::launch::async, [&] {
        return students.grade({"JOBS=1"}, "grade",
                              {.time_limit = std::chrono::minutes(5),
                               .is_overdue = [&](pid_t) { return is_enough.load(); }});
    });
    const auto has_started = [&] {
        return workbook::holds(students.output("plan.json"), "\"bo\"");
    };
    while (!has_started() &&
           slow.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
    }

    os::write_file(students / "other/cy/first_kernel.cu", "");
    const os::process_result second =
        students.grade({"SUBMISSIONS=" + (students / "other").string()});
    is_enough = true;
    CHECK(second.status != 0);
    CHECK_THAT(second.output, ContainsSubstring("Another make grade is using"));
    CHECK(slow.get().timed_out);
    CHECK(students.output("gradebook.csv") == first);
    CHECK_THAT(students.feedback("ann"), ContainsSubstring("oops"));

    students.hand_in("bo/first_kernel.cu", starter());
    CHECK_THAT(students.grade().output,
               ContainsSubstring("Checking 0 ") && ContainsSubstring("bo: 1 not started"));
}

TEST_CASE("grades of version 1 are gathered as they were stored, and kept by the next grading") {
    const small_class students;
    const std::string heading = "\"grading format\" \"1\"\n";
    os::write_file(students / "out/plan.txt", heading + R"("build" "build"
"nvcc" ""
"submissions" "/gone"
"seconds" "10"
"memory_mib" "2048"
"exercise" "01_basics/01_first_kernel"
"student" "ann"
"student" "bo, é"
"student" "cy"
)");
    os::write_file(students / "out/marks/1", heading + "\"pass\" \"PASS  first_kernel\n\"\n");
    os::write_file(students / "out/marks/2",
                   heading + "\"not yet\" \"NOT YET\n  oops \\\"x\\\"\n\"\n");
    os::run({fs::absolute(workbook::enter_root()) / "bin/grade", "gather", students / "out"});
    const std::string old = students.output("gradebook.csv");
    CHECK(old ==
          "\xEF\xBB\xBFstudent,passed,total,first_kernel,format_version\n\"ann\",1,1,pass,1\n"
          "\"bo, é\",0,1,not yet,1\n\"cy\",0,1,not graded,1\n");
    CHECK_THAT(students.feedback("bo, é"),
               ContainsSubstring("had 10 s") && EndsWith("  oops \"x\"\n"));

    students.hand_in("di/notes.txt", "");
    REQUIRE(students.grade().status == 0);
    CHECK(students.output("earlier/2/gradebook.csv") == old);
    CHECK(fs::exists(students / "out/earlier/2/marks/2"));
    CHECK_FALSE(fs::exists(students / "out/marks"));
}

TEST_CASE("make clean keeps grades and studies, of any version") {
    const os::scratch_folder build;
    const strings kept = {"grades/gradebook.csv",
                          "grades/earlier/1/junit.xml",
                          "week [2]/a/plan.txt",
                          "week [2]/a/marks/1",
                          "study/plan.json",
                          "study/tasks/1.json",
                          ".made"};
    for (const std::string& each : kept) os::write_file(build / each, "");
    os::write_file(build / "objects/a.o", "");
    os::write_file(build / "profile/plan.json", "{\n \"job\": \"profile\"\n}");
    CHECK(workbook::sandbox().make({"clean", "BUILD=" + build.path().string()}).status == 0);
    for (const std::string& each : kept) CHECK(fs::exists(build / each));
    CHECK_FALSE(fs::exists(build / "objects"));
    CHECK_FALSE(fs::exists(build / "profile"));
}
