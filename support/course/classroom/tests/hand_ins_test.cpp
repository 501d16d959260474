// Whose files are whose, and which is the answer. Nothing is compiled, so an answer is any text.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <clocale>

#include "classroom/flags.hpp"
#include "classroom/hand_ins/attempts.hpp"
#include "classroom/hand_ins/roster.hpp"
#include "classroom/tests/archives.hpp"
#include "classroom/tests/small_class.hpp"

using namespace classroom;
using grading::replaced;

namespace {

const bool has_locale = std::setlocale(LC_CTYPE, "C.UTF-8") != nullptr;
const std::string in_course = "02_managed/03_first_touch/first_touch.cu";

// A line for each student: the name, then the answer with its headers or else the mark, then notes.
// A single file called "class..." is given as the submissions themselves.
std::string read(const texts_by_path& files, const std::string& roster = "",
                 const std::string& exercise = "first_touch") {
    workbook::enter_root();
    static const shipped_code course;
    const os::scratch_folder scratch;
    for (const auto& [path, text] : files) os::write_file(scratch / "in" / path, text);
    const std::string first = files.begin()->first;
    submissions found(scratch / "in" / (first.starts_with("class") ? first : ""), false);
    if (!roster.empty()) {
        os::write_file(scratch / "roster", roster);
        apply_roster(read_roster(scratch / "roster"), found.hand_ins);
    }
    std::string lines;
    for (hand_in& work : found.hand_ins) {
        const attempt given = attempts_in(work, {workbook::exercise_named(exercise)}, course).at(0);
        lines += work.who.name + (work.is_late ? " (late): " : ": ");
        if (const auto* answer = std::get_if<workbook::source_files>(&given)) {
            lines += replaced(answer->source, "\n", " ");
            for (const auto& [name, text] : answer->headers)
                lines += "[" + name + " " + replaced(text, "\n", " ") + "]";
        } else {
            lines += word_for(std::get<mark>(given).result);
        }
        for (const std::string& each : work.remarks) lines += " | " + each;
        for (const std::string& each : work.notes) lines += " | " + each;
        lines += "\n";
    }
    return lines + fmt::to_string(fmt::join(found.notes, "\n"));
}

// The same for one student's files, without the name.
std::string read_one(const texts_by_path& files, const std::string& exercise = "first_touch") {
    texts_by_path in_folder;
    for (const auto& [path, text] : files) in_folder["ann/" + path] = text;
    const std::string line = read(in_folder, "", exercise);
    return line.substr(5, line.size() - 6);
}

}  // namespace

TEST_CASE("Canvas's download is read, packed or not") {
    const texts_by_path files = {
        {"leeann_123_456_first_touch-1.cu", "a"},
        {"ortizbo_LATE_124_457_03_first_touch.cu", "b"},
        {"poecy_125_458_HW 2.ZIP", packed(".zip", {{"x/first_touch.cu", "c"}})},
        {"roedi_126_text.html", ""},
        {"LATE_anon_Ab3xZ_459_first_touch.cu", "e"}};
    const std::string expected =
        "anon_Ab3xZ (late): e\nleeann: a\nortizbo (late): b\npoecy: c\n"
        "roedi: missing | Not taken for an answer to any exercise: text.html.\n";
    CHECK(read(files) == expected);
    CHECK(read({{"class.zip", packed(".zip", files)}}) == expected);
    CHECK(read({{"submissions.zip", packed(".zip", files)}}) == expected);
    texts_by_path with_the_zip = files;
    with_the_zip["submissions.zip"] = packed(".zip", files);
    CHECK(read(with_the_zip) == expected);

    CHECK(read({{"lee_1_900_first_touch.cu", "old"}, {"lee_1_1000_first_touch-1.cu", "new"}}) ==
          "lee: new | first_touch-1.cu was graded, and not first_touch.cu.\n");
    CHECK(read({{"lee_1_900_first_touch.cu", "a"}, {"lee_1_901_test_first_touch.cu", "b"}}) ==
          "lee: a | first_touch.cu was graded, and not test_first_touch.cu.\n");
    CHECK(read({{"lee_1_900_first_touch.cu", "a"}, {"lee_2_901_first_touch.cu", "b"}}) ==
          "lee: a\nlee: b\n");
}

TEST_CASE("names that only look like Canvas's stay apart") {
    const auto zip = [](const std::string& text) {
        return packed(".zip", {{"first_touch.cu", text}});
    };
    CHECK(read({{"hw_2_2026_ann.zip", zip("a")}, {"hw_2_2026_bo.zip", zip("b")}}) ==
          "hw_2_2026_ann: a\nhw_2_2026_bo: b\n");
    CHECK(read({{"hw_1_1001_ann.zip", zip("a")}, {"hw_1_1002_bo.zip", zip("b")}}) ==
          "hw_1_1001_ann: a\nhw_1_1002_bo: b\n");
    CHECK(read({{"team_7_109_9009_first_touch.cu", "a"},
                {"team_7_119_9019_first_touch.cu", "b"}}) == "team_7: a\nteam_7: b\n");
    CHECK(read({{"team_1_1_ann/first_touch.cu", "a"}, {"team_1_2_bo/first_touch.cu", "b"}}) ==
          "team_1_1_ann: a\nteam_1_2_bo: b\n");
    CHECK(read({{"ann/lab_2_2026_first_touch.cu", "a"}, {"bo/submission_1/first_touch.cu", "b"}}) ==
          "ann: a\nbo: b\n");
}

TEST_CASE("Moodle's download is read, in folders or flat") {
    const texts_by_path files = {{"Ann Lee_12_assignsubmission_file/first_touch.cu", "a"},
                                 {"Ann Lee_12_assignsubmission_onlinetext/onlinetext.html", ""},
                                 {"Bo Núñez_13_assignsubmission_file_/first_touch.cu", "b"},
                                 {"Cy Poe_14_assignsubmission_file_first_touch.cu", "c"},
                                 {"Di Roe_15_assignsubmission_onlinetext/onlinetext.html", ""}};
    const std::string expected =
        "Ann Lee: a\nBo Núñez: b\nCy Poe: c\n"
        "Di Roe: missing | Not taken for an answer to any exercise: onlinetext.html.\n";
    CHECK(read(files) == expected);
    CHECK(read({{"class.zip", packed(".zip", files)}}) == expected);
    CHECK(read({{"class.zip", packed(".zip", {*files.begin()})}}) == "Ann Lee: a\n");
}

TEST_CASE("Gradescope's export gives each submitter a row") {
    const std::string in = "assignment_555_export/";
    texts_by_path files = {{in + "submission_1/first_touch.cu", "a"},
                           {in + "submission_2/first_touch.cu", "b"},
                           {in + "submission_3/first_touch.cu", "c"},
                           {in + "submission_metadata.yml", R"(---
submission_1:
  :submitters:
  - :name: 'Ann O''Lee'
    :sid:
    :email: ann@example.org
  :history:
  - :submitters:
    - :name: Somebody Else
submission_2:
  :submitters:
  - :name: !binary |-
      Qm8gTsO6w7Fleg==
    :sid: '7'
  - :name: "Cy P\xF6"
    :sid: 8
)"}};
    const std::string expected =
        "Ann O'Lee: a\nBo Núñez: b\nCy Pö: b\n"
        "submission_3: c | No submission_metadata.yml says whose this is.\n";
    CHECK(read(files) == expected);
    CHECK(read({{"class.zip", packed(".zip", files)}}) == expected);

    files[in + "submission_metadata.yml"] = "submission_1: [";
    CHECK_THROWS_WITH(read(files), ContainsSubstring("submission_metadata.yml is not as"));
    files.erase(in + "submission_metadata.yml");
    CHECK_THAT(read(files), StartsWith("submission_1: a | No submission_metadata.yml"));
}

TEST_CASE("archives are unpacked, whatever their kind and their paths") {
    for (const std::string ending :
         {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".7z"}) {
        CAPTURE(ending);
        const std::string bytes = packed(ending, {{"hw\\src\\first_touch.cu", "a"},
                                                  {"__MACOSX/hw/first_touch.cu", "junk"},
                                                  {"hw/._first_touch.cu", "junk"}});
        CHECK(read({{"ann" + ending, bytes}}) == "ann: a\n");
        CHECK(read_one({{"HW" + replaced(replaced(ending, "t", "T"), "z", "Z"), bytes}}) == "a");
    }
    CHECK(read({{"class.tgz", packed(".tgz", {{"./week/ann/first_touch.cu", "a"},
                                              {"./week/bo/first_touch.cu", "b"}})}}) ==
          "ann: a\nbo: b\n");
    CHECK(read({{"class.zip", packed(".zip", {{"ann/first_touch.cu", "a"}})}}) == "ann: a\n");
    CHECK(read_one({{"hw.tar", packed(".tar", {{"../../../first_touch.cu", "a"}})}}) == "a");
    CHECK_THAT(read_one({{"hw.tar", packed(".tar", {{"first_touch.cu", "-> /etc/passwd"}})}}),
               StartsWith("not yet | hw.tar/first_touch.cu is a link"));
}

TEST_CASE("an archive that is damaged or beyond the limits is named, and harms nobody else") {
    const std::string good = packed(".zip", {{"first_touch.cu", "a"}});
    CHECK_THAT(read({{"ann.zip", "not a zip"}, {"bo.zip", good}}),
               StartsWith("ann: missing | ann.zip could not be unpacked in full: it is damaged") &&
                   ContainsSubstring("\nbo: a\n"));
    CHECK_THROWS_WITH(read({{"class.zip", "not a zip"}}), ContainsSubstring("cannot be unpacked"));
    CHECK_THAT(
        read_one({{"hw.zip", packed(".zip", {{"first_touch.cu", std::string(2 << 20, ' ')}})}}),
        ContainsSubstring("is larger than 1 MiB"));

    std::string nested = good;
    for (int depth = 1; depth <= 4; ++depth, nested = packed(".zip", {{"in.zip", nested}}))
        CHECK_THAT(read_one({{"in.zip", nested}}),
                   ContainsSubstring(depth <= 3 ? "a" : "too many other archives"));

    const os::scratch_folder scratch;
    os::write_file(scratch / "big.tgz", packed(".tgz", {{"a.cu", "12345"}, {"b.bin", "12345"}}));
    for (allowance left : {allowance{1, 99, 99}, allowance{9, 9, 99}, allowance{9, 99, 4}})
        CHECK_THAT(unpacker().files_in_archive(scratch / "big.tgz", left).problem,
                   StartsWith("it holds too many"));
}

TEST_CASE("a file is known by the exercise's name, however that is spelt") {
    for (const std::string name :
         {"03_first_touch.cu", "First_Touch (1).cu", "FirstTouch.CU", "first-touch - Copy.cu",
          "ann_first_touch_v2.cu", "first_touch.cu.txt", "solutions/first_touch.cu",
          "build/first_touch.cu", "03_first_touch/main.cu"}) {
        CAPTURE(name);
        CHECK(read_one({{name, "a"}}) == "a");
        CHECK(read_one({{name, "a"}, {in_course, starter("first_touch") + "\r\n"}}) == "a");
    }
    CHECK(read_one({{"kalman_fit.cu", "a"}}, "fit") == "missing");
    CHECK(read_one({{"benefit.cu", "a"}}, "fit") ==
          "missing | Not taken for an answer to any exercise: benefit.cu.");
    CHECK(read_one({{"first_touch.pdf", ""}}) ==
          "missing | first_touch.pdf is not counted: an answer is a .cu file.");
}

TEST_CASE("where several files could be meant, the instructor is told") {
    CHECK(read_one({{"hw/a/first_touch.cu", "a"}, {"hw/b/first_touch.cu", "b"}}) ==
          "not yet | hw/a/first_touch.cu and hw/b/first_touch.cu differ. Hand in only one.");
    CHECK(read_one({{"first_touch.cu", "a  // the same"}, {"b/first_touch.cu", "a"}}) == "a");
    CHECK_THAT(
        read_one({{"Bo/first_touch.cu", "a"}, {"Cy/first_touch.cu", starter("first_touch")}}),
        StartsWith("a | Is this one student? Bo and Cy each hold"));
    CHECK_THAT(read_one({{in_course, starter("first_touch")}, {"hw.RAR", ""}}),
               ContainsSubstring("hw.RAR"));
    CHECK(read_one({{"My first_touch.cu", "#include \"first_touch_parts.cu\""},
                    {"first_touch_parts.cu", "b"}}) ==
          "#include \"first_touch_parts.cu.h\" [first_touch_parts.cu.h b ]");
    CHECK(read_one({{in_course, "a"}, {"first_touch (1).cu", "b"}}) ==
          "a | " + in_course + " was graded, and not first_touch (1).cu.");
}

TEST_CASE("nothing of the course's own is an attempt") {
    const std::string kernel = "pixeltrack/kernels/hits.cu";
    const std::string folder = "04_pixel_pipeline/04_hits/";
    texts_by_path clone = {{"c/" + folder + "hits.cu", starter("hits")},
                           {"c/solutions/" + folder + "hits.cu", solution("hits")},
                           {"c/solutions/" + folder + "answers.txt", ""},
                           {"c/build/exercises/hits/run/hits.cu", "run once"},
                           {"stage/" + kernel, os::read_file("04_pixel_pipeline/" + kernel)}};
    CHECK(read_one(clone, "hits") == "not started");

    const auto with = [&](texts_by_path changes) {
        changes.insert(clone.begin(), clone.end());
        return read_one(changes, "hits");
    };
    for (const std::string& path :
         {"c/04_pixel_pipeline/" + kernel, "c/solutions/" + folder + "hits.cu"})
        CHECK_THAT(with({{path, "changed"}}),
                   StartsWith("not started | " + path + " is not counted"));
    CHECK_THAT(with({{"old/" + folder + "hits.cu", solution("hits")},
                     {"old/" + folder + "answers.txt", ""}}),
               StartsWith("not started | old/"));
    CHECK(with({{"c/mine/solutions/" + folder + "hits.cu", "a"}}) == "a");
    clone["hits.cu"] = "b";
    CHECK(read_one(clone, "hits") == "b");
}

TEST_CASE("an answer brings the student's own headers, and none of the course's") {
    CHECK(read_one({{"src/first_touch.cu",
                     "#include \"../lib/a.cuh\"\n#include \"a.cuh\"\n#include <math.h>"},
                    {"lib/a.cuh", "#include \"b.cu\""},
                    {"lib/b.cu", "#include \"a.cuh\""},
                    {"lib/math.h", "mine"},
                    {"src/a.cuh", "near"}}) ==
          "#include \"a.cuh\" #include \"a.cuh.h\" #include <math.h> "
          "[a.cuh #include \"b.cu.h\" ][a.cuh.h near ][b.cu.h #include \"a.cuh\" ]");
    CHECK(read({{"lee_1_900_first_touch.cu", "#include \"mine.h\""},
                {"lee_1_901_mine-2.h", "m"}}) == "lee: #include \"mine.h\" [mine.h m ]\n");
    const std::string line = "#include \"workbook/cuda/check.hpp\"";
    CHECK(read_one({{"first_touch.cu", line}, {"workbook/cuda/check.hpp", "changed"}}) == line);
}

TEST_CASE("a roster names the rows, and gives one to whoever handed in nothing") {
    const texts_by_path files = {{"leeann_1_901_first_touch.cu", "a"},
                                 {"núñezbo_2_902_first_touch.cu", "b"}};
    const std::string expected = "Ann Lee: a\nBo Nunez: b\nCy Poe: missing | Handed in nothing.\n";
    for (const std::string roster :
         {"Ann Lee\nBo Nunez\nCy Poe", "\xEF\xBB\xBF Ann Lee \r\n\r\n\"Bo Nunez\"\r\nCy Poe,,\r\n",
          "Week 2;;\n;;\nE-mail;Surname;First name\n;Lee;Ann\n;Nunez;Bo\n;Poe;Cy\n",
          "Name\tSID\nAnn Lee\t1\nBo Nunez\t2\nCy Poe\t3\n",
          "Identifier,\"Full name\"\n\"Participant 1\",Ann Lee\n,Bo Nunez\n,Cy Poe\n"}) {
        CAPTURE(roster);
        CHECK(read(files, roster) == expected);
    }
    CHECK(read(files,
               "Student,ID,SIS Login ID\n    Points Possible,,\n\"Lee, Ann Marie\",1,x\n\"Student, "
               "Test\",9,\n") ==
          "Lee, Ann Marie: a\nnúñezbo: b | This hand-in matches nobody on the roster.\n");
    CHECK(read({{"alee/first_touch.cu", "a"}}, "Name,Email\nAnn Lee,alee@example.org") ==
          "Ann Lee: a\n");
    CHECK(read({{"王 芳/first_touch.cu", "a"}}, "王伟\n王芳") ==
          "王芳: a\n王伟: missing | Handed in nothing.\n");

    CHECK(read({{"Nguyen Van Duc/first_touch.cu", "a"}}, "Nguyễn Văn Đức") ==
          "Nguyễn Văn Đức: a\n");
    CHECK(read({{"bkim/first_touch.cu", "a"}}, "Email\nbkim@example.org") ==
          "bkim@example.org: a\n");

    CHECK_THROWS_WITH(read(files, "Ann Lee,1\nBo,2"), ContainsSubstring("no heading called Name"));
    CHECK_THROWS_WITH(read(files, "N\xFA\xF1"), ContainsSubstring("is not UTF-8"));
    CHECK_THROWS_WITH(read(files, "\"Ann\nBo\nCy"), ContainsSubstring("not closed"));
}

TEST_CASE("a roster never guesses between namesakes") {
    const std::string roster = "Name,ID\nAnn Lee,1\nAnn Lee,2\n";
    CHECK(read({{"leeann_2_901_first_touch.cu", "a"}}, roster) ==
          "Ann Lee: a\nAnn Lee: missing | Handed in nothing.\n");
    CHECK_THAT(read({{"Ann Lee/first_touch.cu", "a"}}, roster),
               StartsWith("Ann Lee: a | The roster has this name") &&
                   ContainsSubstring("missing | No hand-in is surely theirs, but Ann Lee may be."));

    const texts_by_path late_comer = {{"leeann_7_901_first_touch.cu", "a"},
                                      {"poecy_2_902_first_touch.cu", "c"}};
    CHECK_THAT(read(late_comer, "Name,ID\nAnn Lee,1\nCy Poe,2"),
               StartsWith("leeann: a | The roster has this name"));
    CHECK_THAT(read(late_comer, "Name,ID\nAnn Lee,s1\nCy Poe,s2"),
               StartsWith("Ann Lee: a | Matched by name alone"));
    CHECK_THAT(read({{"submission_1/first_touch.cu", "a"},
                     {"submission_metadata.yml",
                      "submission_1: {:submitters: [{:name: Ann, :email: b@x}]}"}},
                    "Name,Email\nAnn,a@x"),
               ContainsSubstring("\nAnn: missing"));
    CHECK(read({{"Li Wei/first_touch.cu", "a"}, {"Wei Li/first_touch.cu", "b"}},
               "Wei Li\nLi Wei") == "Li Wei: a\nWei Li: b\n");
}

TEST_CASE("only a long answer is flagged as a copy") {
    const auto flags_of = [](const std::string& name, const strings& sources,
                             const std::string& team = "") {
        static const shipped_code course;
        copy_finder copies(workbook::exercise_named(name), course);
        std::vector<student> students;
        for (const std::string& each : sources) {
            copies.add(students.size(), each);
            const std::string own = std::to_string(students.size());
            students.push_back({.name = own, .source = team.empty() ? own : team});
        }
        copies.flag(students);
        std::string all;
        for (const student& each : students) all += fmt::format("[{}]", fmt::join(each.flags, " "));
        return all;
    };
    for (const std::string name : {"first_touch", "explicit_copies", "scale_prefetch"})
        CHECK(flags_of(name, {solution(name), solution(name)}) == "[][]");
    for (const std::string step :
         {"unpack", "clusters", "hits", "doublets", "ntuplets", "fit", "vertices"}) {
        const std::string kernel = "04_pixel_pipeline/pixeltrack/kernels/" + step + ".cu";
        CHECK(flags_of(step, {"// Mine.\n" + replaced(os::read_file(kernel), "    ", "\t")}) ==
              fmt::format("[{} is the same code as {}.]", step, kernel));
    }
    const std::string own = solution("vertices") + "int mine;";
    CHECK(flags_of("vertices", {own, replaced(own, "mine", "other"), own + "int more;"}) ==
          "[vertices is the same code as that of 1.][vertices is the same code as that of 0.][]");
    CHECK(flags_of("vertices", {own, own}, "team") == "[][]");
    CHECK_THAT(flags_of("vertices", {solution("vertices")}), ContainsSubstring("as solutions/"));
}
