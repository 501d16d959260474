// The rules that run or rebuild the student's program.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "system/files.hpp"
#include "system/process.hpp"
#include "trace/file.hpp"
#include "workbook/grading/grading.hpp"
#include "workbook/grading/program.hpp"
#include "workbook/score/score.hpp"

namespace grading {
namespace {

namespace fs = std::filesystem;

fs::path given(const char* name) {
    if (variable(name).empty()) throw cannot_run("this test is run by `make check`");
    return variable(name);
}

outcome run_with(machine settings, const fs::path& program = given(program_variable)) {
    settings.merge(machine_of(given(checker_variable)));
    return run_program(program, settings);
}

std::vector<trace::record> last_trace() {
    return trace::read(trace_of(given(program_variable)));
}

std::string source_name() {
    return given(source_variable).filename();
}

// A program may tidy up after a failure, and need not check that.
bool is_release(const std::string& function) {
    return function.starts_with("cudaFree") || function.ends_with("Destroy") ||
           function == "cudaHostUnregister";
}

template <typename Record>
bool has_call_after(const std::vector<trace::record>& records, const trace::failure& failed) {
    const std::vector<Record> calls = trace::all_of<Record>(records);
    return !calls.empty() && calls.back().call.id > failed.call.id;
}

// Returns false once `nth` is past the calls of the first observation.
bool require_stop_at_call(int nth) {
    const outcome result = run_with({{"SIM_FAIL", "any:" + std::to_string(nth)}});
    // An exception that nothing catches is one way to stop, and may leave no trace.
    if (result.explanation.starts_with("the program crashed: Abort")) return true;
    require(
        !result.explanation.starts_with("the program crashed"),
        {"an error went unnoticed", "the program stops at the call that failed", "it crashed later",
         "The checker made your CUDA call number " + std::to_string(nth - 1) + " fail."});
    const std::vector<trace::record> records = last_trace();
    const std::vector<trace::failure> failures = trace::all_of<trace::failure>(records);
    if (failures.empty()) return false;
    const trace::failure& failed = failures.front();

    bool went_on = result.ending == ending::right || result.ending == ending::wrong;
    for (const trace::range& each : trace::all_of<trace::range>(records)) {
        if (!each.name.starts_with("workbook trial")) continue;
        if (each.last_call < failed.call.id) return false;
        went_on = true;
    }
    went_on |= has_call_after<trace::kernel>(records, failed) ||
               has_call_after<trace::copy>(records, failed) ||
               has_call_after<trace::allocation>(records, failed);
    for (const trace::failure& later : failures) {
        went_on |= later.call.id > failed.call.id && !is_release(later.function);
    }

    const std::string line =
        line_of(trace::all_of<trace::site>(records).at(failed.call.site - 1), source_name());
    const bool is_launch = failed.function == "launch";
    require(
        !went_on || is_release(failed.function),
        {"an error went unnoticed", "the program stops at the call that failed", "it carried on",
         "The checker made " + (is_launch ? "the launch" : failed.function) + " at " + line +
             " fail with " + failed.error + ".\n" +
             (is_launch ? "A launch returns nothing. Ask for its error with cudaGetLastError()."
                        : "Pass what it returns to check().")});
    return true;
}

std::string with_remedy(const std::string& explanation, const std::vector<remedy>& remedies) {
    for (const remedy& each : remedies) {
        if (explanation.find(each.sign) == explanation.npos) continue;
        const std::string facts = explanation.substr(0, explanation.rfind("Try: "));
        return facts + (facts.ends_with('\n') ? "" : "\n") + "Try: " + each.advice;
    }
    return explanation;
}

// CUDA 13 calls a launch of an impossible shape only an invalid argument.
std::string with_bad_launch(const std::string& explanation) try {
    if (!explanation.starts_with("a CUDA call failed") ||
        explanation.find("cudaErrorInvalidValue") == explanation.npos) {
        return explanation;
    }
    const std::vector<trace::record> records = last_trace();
    const std::vector<trace::failure> failures = trace::all_of<trace::failure>(records);
    if (failures.empty() || failures.back().function != "launch") return explanation;
    const trace::site site = trace::all_of<trace::site>(records).at(failures.back().call.site - 1);
    return explanation + "The launch at " + line_of(site, source_name()) +
           " has an invalid configuration.\nA grid has at least 1 block, and a block 1 to 1024 "
           "threads. The grid comes first.\n";
} catch (const std::runtime_error&) {
    return explanation;  // it stopped in a way that leaves no whole trace
}

void require_right_values(const outcome& result, const std::string& prefix,
                          const std::vector<remedy>& remedies) {
    if (result.ending == ending::skipped || result.ending == ending::unable)
        throw cannot_run(result.explanation);
    if (result.ending == ending::right) return;
    const std::string explanation = with_remedy(with_bad_launch(result.explanation), remedies);
    FAIL(prefix + explanation + (explanation.ends_with('\n') ? "" : "\n") + result.notes);
}

std::set<std::string> harmless_causes = {"unset_read"};
std::set<std::string> forgiven;

// A note is for what works by luck, and so fails an answer. But the value that is read from unset
// memory may never be used, and the program is then right whatever new memory holds.
void judge_notes(const std::vector<trace::diagnosis>& notes, machine settings,
                 const std::string& prefix, const std::vector<remedy>& remedies) {
    for (const trace::diagnosis& each : notes) {
        if (harmless_causes.contains(each.cause)) continue;
        FAIL(prefix + "the values are right, but only by luck\n" +
             with_remedy(for_student(each.message), remedies));
    }
    if (std::ranges::count(notes, "unset_read", &trace::diagnosis::cause) > 0) {
        settings["SIM_DIRTY_MEMORY"] = "0";
        require_right_values(run_with(settings), prefix + "when new memory holds zeros, ",
                             remedies);
    }
    if (!notes.empty()) forgiven.insert(for_student(notes.front().message));
}

const std::vector<observation>& observe_once(const std::string& platform,
                                             const std::vector<remedy>& remedies) {
    static std::map<std::string, std::vector<observation>> known;
    if (known.contains(platform)) return known.at(platform);

    const machine settings = {{"SIM_PLATFORM", platform}};
    const std::string prefix = platform == "linux" ? "" : "on " + platform + ": ";
    require_right_values(run_with(settings), prefix, remedies);
    const std::vector<trace::record> records = last_trace();
    judge_notes(std::get<trace::footer>(records.back()).notes, settings, prefix, remedies);
    const std::vector<observation>& seen = known[platform] =
        observations_in(records, source_name());
    if (known.size() == 1) keep_score(given(program_variable), score_of(seen));
    return seen;
}

// Returns the first error, or nothing.
std::string error_from(const std::vector<std::string>& command) {
    const os::process_result result = os::run(command, {.environment = {{"LC_ALL", "C"}}});
    if (result.status == 0) return "";
    for (const std::string& line : lines_of(result.errors)) {
        if (line.find("error") != line.npos) return line + "\n";
    }
    return "The compiler failed.\n";
}

}  // namespace

const std::vector<observation>& observations(const std::string& platform) {
    return observe_once(platform, {});
}

const observation& lesson() {
    return observations().at(0);
}

std::uint64_t solution_ns() {
    const std::optional<score> recorded = score_in(variable(solution_variable));
    if (!recorded) throw cannot_run("scores.txt has no time for this exercise's solution");
    return recorded->modelled_ns;
}

void require_right_results(const std::string& platform, const std::vector<remedy>& remedies) {
    const std::vector<observation>& seen = observe_once(platform, remedies);
    REQUIRE_FALSE(seen.empty());
    require_sound_shapes(seen);
}

void forgive_notes_of(const std::string& cause) {
    harmless_causes.insert(cause);
}

std::string forgiven_notes() {
    std::string text;
    for (const std::string& each : forgiven)
        text += "  note  " + replaced(indented(each), "\n  ", "\n        ").substr(2);
    return text;
}

bool is_students_file(const std::string& path) {
    const fs::path name = fs::path(path).filename();
    return !name.empty() && fs::exists(given(source_variable).parent_path() / name);
}

void require_errors_checked() {
    // The first call is the driver's own, and the limit is far beyond any exercise's calls.
    constexpr int max_calls = 64;
    int nth = 2;
    while (nth < max_calls && require_stop_at_call(nth)) ++nth;
}

observation lesson_after(const std::string& header, const std::string& headline,
                         const std::string& advice) {
    const fs::path program =
        given(program_variable).string() + "-" + fs::path(header).stem().string();
    const std::string object = program.string() + ".o";
    std::vector<std::string> compile = lines_of(os::read_file(given(compile_variable)));
    compile.insert(compile.end(), {"-include", given(checker_variable) / header,
                                   given(source_variable), "-o", object});
    std::string error = error_from(compile);
    if (error.empty()) {
        std::vector<std::string> link =
            lines_of(os::read_file(given(compile_variable).replace_extension(".link")));
        std::ranges::replace(link, std::string("OBJECT"), object);
        link.insert(link.end(), {"-o", program});
        // The sandbox of `make grade` lets no file's mode be changed. A linker keeps this one's.
        close(creat(program.c_str(), 0777));
        error = error_from(link);
    }
    require(error.empty(), {headline, "it builds", "an error", error + advice});
    require_right_values(run_with({}, program), "after " + header + ": ", {});
    return observations_in(trace::read(trace_of(program)), source_name()).at(0);
}

void require_builds_after(const std::string& header, const std::string& headline,
                          const std::string& advice) {
    std::vector<std::string> command = lines_of(os::read_file(given(compile_variable)));
    command.insert(command.end(),
                   {"-Xcompiler", "-fsyntax-only", "-include", given(checker_variable) / header,
                    given(source_variable), "-o", "/dev/null"});
    const std::string error = error_from(command);
    require(error.empty(), {headline, "it builds", "an error", error + advice});
}

}  // namespace grading
