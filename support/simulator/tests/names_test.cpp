// What the trace calls allocations, and at which lines.

#include <map>

#include "simulator/tests/workbench.hpp"
#include "trace/file.hpp"

using trace::all_of;
using namespace testing;

namespace {

// By line, what follows `start` there.
std::map<int, words> comments_in(const std::string& file, const std::string& start) {
    std::map<int, words> found;
    for (int number = 0; const std::string& line : lines_of(os::read_file(test_file(file)))) {
        ++number;
        if (line.find(start) != line.npos)
            found[number] = split(line.substr(line.find(start) + start.size()));
    }
    return found;
}

std::vector<trace::record> check_names(const std::string& file, words flags) {
    const workbench bench;
    flags.push_back(test_file(file));
    bench.simcc(flags);
    REQUIRE(bench.run({"SIM_TRACE=trace"}).status == 0);
    std::vector<trace::record> records = trace::read(bench / "trace");
    const std::vector<trace::site> sites = all_of<trace::site>(records);
    std::map<int, words> names;
    for (const trace::allocation& made : all_of<trace::allocation>(records)) {
        const trace::frame& named = sites.at(made.call.site - 1).frames.at(made.name_frame);
        CHECK(named.file == test_file(file));
        names[named.line].push_back(made.name.empty() ? "?" : made.name);
    }
    for (const auto& [line, expected] : comments_in(file, "// names:")) {
        CAPTURE(line);
        CHECK(names[line] == expected);
        names.erase(line);
    }
    for (const auto& [line, others] : names) FAIL_CHECK(others[0] << " is at line " << line);
    return records;
}

}  // namespace

TEST_CASE("an allocation is named where its user has it, or not at all", "[names]") {
    const std::vector<trace::record> records = check_names("names/helpers.cu", {});

    const trace::faults last = all_of<trace::faults>(records).back();
    const int line = all_of<trace::site>(records).at(last.site - 1).frames.at(0).line;
    CHECK(comments_in("names/helpers.cu", "// the host faults").contains(line));

    const std::vector<trace::kernel> launches = all_of<trace::kernel>(records);
    CHECK(launches.at(0).name == "add");
    CHECK(launches.at(1).instance == "T = float; int step = 2");
}

TEST_CASE("names are the same without optimisation, in Thrust and on a managed heap",
          "[names][full]") {
    check_names("names/helpers.cu", {"-G"});
    require_cccl();
    check_names("names/heap.cpp", {"-stdpar"});
    check_names("names/thrust.cu", {});
}

TEST_CASE("the compiler's messages spell a file as its user does", "[names]") {
    const workbench bench;
    os::write_file(bench / "two.cpp",
                   "int* f(int);\nint* f(int) { return 0; }\n"
                   "void g() { int *a = f(1), *b = f(); }\n");
    CHECK_THAT(bench.try_simcc({"-c", "two.cpp"}).errors,
               ContainsSubstring("\ntwo.cpp:3:33: error") && !ContainsSubstring("./"));
}
