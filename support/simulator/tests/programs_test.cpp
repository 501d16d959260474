// Builds and runs every program in correct/ and mistakes/. Comments in them say what to expect:
//
//   // build with: FLAGS                      one more build, beside the plain one
//   // run with: SETTINGS                     one more run
//   // diagnosis: CAUSE CASE [SETTINGS]       that run must blame the next line of code
//   // note: CAUSE CASE [SETTINGS]            the same, by a note, and it must end well
//   // BUG                                    and a run of this case must mention this line too
//   // needs CCCL                             it is slow to build, and so is a full test
//
// The cases of a correct program run together, and then each alone.

#include <cstdlib>
#include <map>

#include "simulator/tests/workbench.hpp"
#include "testing/nvcc.hpp"

using namespace testing;

namespace {

struct expected_diagnosis {
    words settings;  // the cause, then the rest
    bool is_note = false;
    int line = 0;
};

struct program {
    std::filesystem::path path;
    std::vector<words> builds = {{}};
    words runs = {""};
    std::vector<expected_diagnosis> diagnoses = {};
    words cases = {};
    std::multimap<std::string, int> bug_lines = {};  // by case
    std::vector<int> declaration_lines = {};
    bool needs_cccl = false;
};

program read_program(const std::filesystem::path& path) {
    program found = {path};
    std::istringstream source(os::read_file(path));
    int number = 1;
    for (std::string line; std::getline(source, line); ++number) {
        const auto has = [&](const char* mark) { return line.find(mark) != line.npos; };
        const std::string rest = line.substr(line.find(':') + 1);
        if (has("// build with:")) found.builds.push_back(split(rest));
        if (has("// run with:")) found.runs.push_back(rest);
        if (has("// needs CCCL")) found.needs_cccl = true;
        if (line.starts_with("CASE(")) found.cases.push_back(line.substr(5, line.find(')') - 5));
        if (has("// BUG")) found.bug_lines.emplace(found.cases.at(found.cases.size() - 1), number);
        if (has("__shared__") || has("__device__") || has("__constant__") || has("__managed__")) {
            found.declaration_lines.push_back(number);
        }
        if (has("// diagnosis:") || has("// note:")) {
            found.diagnoses.push_back({split(rest), has("// note:")});
            continue;
        }
        for (expected_diagnosis& each : found.diagnoses) {
            if (each.line == 0) each.line = number;
        }
    }
    return found;
}

std::vector<program> programs_in(const std::string& folder) {
    const char* only = std::getenv("PROGRAM");
    std::vector<program> all;
    for (const auto& file : std::filesystem::directory_iterator(test_file(folder))) {
        if (only == nullptr || file.path().stem().string().find(only) != std::string::npos)
            all.push_back(read_program(file));
    }
    REQUIRE((only != nullptr || !all.empty()));
    return all;
}

void build(const workbench& bench, const program& each, words flags) {
    flags.insert(flags.end(), {"--extended-lambda", "--expt-relaxed-constexpr", "-Xcompiler",
                               "-Wall,-Wextra", each.path});
    bench.simcc(flags);
}

void check_is_silent(const workbench& bench, const std::string& settings,
                     const std::string& name = "") {
    const os::process_result ended = bench.run(split(settings + " " + name));
    CAPTURE(settings, name, ended.output, ended.errors);
    CHECK(ended.status == 0);
    CHECK_THAT(ended.errors, !ContainsSubstring("Try: "));
}

void check_diagnosis(const workbench& bench, const program& each,
                     const expected_diagnosis& expected) {
    const os::process_result ended =
        bench.run({expected.settings.begin() + 1, expected.settings.end()});
    const auto place = [&](int line) {
        return each.path.filename().string() + ":" + std::to_string(line);
    };
    std::string cause = expected.settings.at(0);
    std::ranges::replace(cause, '_', ' ');

    CAPTURE(expected.settings, ended.errors);
    CHECK(ended.status == (expected.is_note ? 0 : 70));
    const std::string speaker = expected.is_note ? "note: " : "simulator: ";
    const std::size_t start = std::min(ended.errors.find(speaker), ended.errors.size());
    const std::string headline =
        ended.errors.substr(start, ended.errors.find('\n', start) + 1 - start);
    CHECK_THAT(headline, StartsWith(speaker + cause + " at ") &&
                             ContainsSubstring(place(expected.line) + "\n"));
    CHECK_THAT(ended.errors, ContainsSubstring("\n  Try: ") && !ContainsSubstring("unknown line"));
    CHECK_THAT(ended.errors, !ContainsSubstring(place(expected.line) + " failed with"));
    if (const std::size_t at = ended.errors.find("declared at "); at != std::string::npos) {
        const int line = std::stoi(ended.errors.substr(ended.errors.find(':', at) + 1));
        CHECK(std::ranges::count(each.declaration_lines, line) == 1);
    }
    for (const auto& [name, line] : each.bug_lines) {
        if (name == expected.settings.at(1))
            CHECK_THAT(ended.errors, ContainsSubstring(place(line)));
    }
}

void check_correct(const program& each) {
    const workbench bench;
    for (const words& flags : each.builds) {
        CAPTURE(each.path, flags);
        build(bench, each, flags);
        for (const std::string& settings : each.runs) {
            check_is_silent(bench, settings);
            for (const std::string& name : each.cases) check_is_silent(bench, settings, name);
        }
    }
}

void check_mistakes(const program& each) {
    const workbench bench;
    for (const words& flags : each.builds) {
        CAPTURE(each.path, flags);
        REQUIRE_FALSE(each.diagnoses.empty());
        build(bench, each, flags);
        for (const expected_diagnosis& expected : each.diagnoses)
            check_diagnosis(bench, each, expected);
    }
}

}  // namespace

// PROGRAM=races in the environment keeps these to the files with that in their names.
TEST_CASE("correct programs run, and are never flagged", "[programs]") {
    for (const program& each : programs_in("correct")) {
        if (!each.needs_cccl) check_correct(each);
    }
}

TEST_CASE("each mistake is diagnosed with its cause and its line", "[programs]") {
    for (const program& each : programs_in("mistakes")) {
        if (!each.needs_cccl) check_mistakes(each);
    }
}

TEST_CASE("so it is with Thrust and libcu++", "[programs][full]") {
    require_cccl();
    for (const program& each : programs_in("correct")) {
        if (each.needs_cccl) check_correct(each);
    }
    for (const program& each : programs_in("mistakes")) {
        if (each.needs_cccl) check_mistakes(each);
    }
}

TEST_CASE("the correct programs are real CUDA, which nvcc compiles", "[full]") {
    require_nvcc();
    if (os::run({nvcc(), "--version"}).output.find("release 12") != std::string::npos) {
        SKIP("the programs use CUDA 13's form of prefetch and advice");
    }
    const workbench bench;
    for (const program& each : programs_in("correct")) {
        CAPTURE(each.path);
        passed(os::run({nvcc(), "-dc", "--extended-lambda", "--expt-relaxed-constexpr", each.path,
                        "-o", bench / "object.o"}));
    }
}
