// What counts for a class whose handout is older than the course, and what a pass scores.

#include "classroom/tests/archives.hpp"
#include "classroom/tests/small_class.hpp"
#include "workbook/loop/releases.hpp"

using namespace classroom;

namespace {

// Stage 01 as its first release had it, with 6 exercises, or as it is now.
texts_by_path stage_01(bool is_first_release) {
    workbook::enter_root();
    texts_by_path files;
    for (const workbook::exercise& each : workbook::find_exercises("01")) {
        if (is_first_release && first_release_of(each) > 1) continue;
        files["01_basics/README.md"] += "[it](" + each.folder.filename().string() + "/README.md)\n";
        files[each.folder / each.file_name()] = files[each.starter()] = starter(each.name());
    }
    return files;
}

std::string total_of(const small_class& students, const std::string& name) {
    const std::string book = students.output("gradebook.csv");
    const std::string rest = book.substr(book.find('"' + name + "\",0,") + name.size() + 5);
    return rest.substr(0, rest.find(','));
}

std::string grade_stage_01(const small_class& students, const std::string& handout = "") {
    return students.grade({"EX=", "STAGE=01", "HANDOUT=" + handout}).output;
}

}  // namespace

TEST_CASE("a copy of the course counts what its release had, whatever was deleted from it") {
    const small_class students;
    texts_by_path old = stage_01(true);
    std::erase_if(
        old, [](const auto& each) { return each.first.find("deep_copy") != std::string::npos; });
    texts_by_path pruned = old;
    pruned["01_basics/README.md"] = stage_01(false).at("01_basics/README.md");
    students.hand_in("old.zip", packed(".zip", old));
    students.hand_in("pruned.zip", packed(".zip", pruned));
    students.hand_in("new.zip", packed(".zip", stage_01(false)));
    students.hand_in("loose/deep_copy.cu", starter("deep_copy"));

    CHECK_THAT(grade_stage_01(students), ContainsSubstring("do not count: coalescing"));
    CHECK(total_of(students, "old") == "6");
    for (const char* name : {"pruned", "new", "loose"})
        CHECK(total_of(students, name) == std::to_string(workbook::find_exercises("01").size()));
    CHECK_THAT(students.feedback("old"), ContainsSubstring("0 of 6 passed") &&
                                             ContainsSubstring("MISSING  deep_copy") &&
                                             ContainsSubstring("NOT ISSUED  coalescing"));
    CHECK_THAT(students.output("junit.xml"),
               ContainsSubstring(R"(name="old" tests="6" failures="6")") &&
                   !ContainsSubstring(R"(classname="old" name="coalescing")"));
}

TEST_CASE(
    "loose files go by their class, unless the instructor names the handout or the exercise") {
    const small_class students;
    students.hand_in("ann/deep_copy.cu", starter("deep_copy"));
    CHECK_THAT(grade_stage_01(students), ContainsSubstring("newer than anything handed in"));
    CHECK(total_of(students, "ann") == "6");
    CHECK_THAT(students.output("gradebook.csv"), !ContainsSubstring("coalescing"));

    os::write_file(students / "new.tar.gz", packed(".tar.gz", stage_01(false)));
    grade_stage_01(students, students / "new.tar.gz");
    CHECK(total_of(students, "ann") == std::to_string(workbook::find_exercises("01").size()));
    CHECK_THAT(students.grade({"EX=coalescing"}).output, ContainsSubstring("ann: 1 missing"));

    students.hand_in("bo/coalescing.cu", starter("coalescing"));
    os::write_file(students / "old.tar.gz", packed(".tar.gz", stage_01(true)));
    grade_stage_01(students, students / "old.tar.gz");
    CHECK(total_of(students, "bo") == "6");
    CHECK_THAT(grade_stage_01(students, students / "none"), ContainsSubstring("is not a file"));
}

TEST_CASE("a lesson of their own tells of newer exercises too") {
    const small_class students;
    students.hand_in("old/01_basics/README.md", "[deep_copy](06_deep_copy/README.md)");
    students.hand_in("pruned/01_basics/README.md",
                     os::read_file(testing::root_folder() / "01_basics/README.md"));
    grade_stage_01(students);
    CHECK(total_of(students, "old") == "6");
    CHECK(total_of(students, "pruned") == std::to_string(workbook::find_exercises("01").size()));
}

TEST_CASE("the gradebook has the score of each pass, after the columns that it always had") {
    const small_class students;
    students.hand_in("ann/first_touch.cu", solution("first_touch"));
    students.hand_in("bo/first_touch.cu",
                     starter("first_touch") + "// Right, but it moves both.\n");
    testing::passed(students.grade({"EX=first_kernel,first_touch"}));
    const strings rows = grading::lines_of(students.output("gradebook.csv"));
    CHECK_THAT(rows.at(0), EndsWith("first_kernel,first_touch,format_version,"
                                    "first_touch_moved_bytes,first_touch_modelled_ns"));
    const std::string start = "\"ann\",1,2,missing,pass,1,0,";
    REQUIRE_THAT(rows.at(1), StartsWith(start));
    CHECK(std::stoll(rows.at(1).substr(start.size())) > 0);
    CHECK(rows.at(2) == "\"bo\",0,2,missing,not yet,1,,");
    CHECK_THAT(students.feedback("ann"), ContainsSubstring("bytes moved"));
}
