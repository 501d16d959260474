#include "workbook/grading/program.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <regex>
#include <utility>

#include "system/files.hpp"
#include "system/process.hpp"
#include "workbook/driver/fair_clock.hpp"
#include "workbook/grading/text.hpp"

namespace grading {
namespace {

namespace fs = std::filesystem;

// Of processor time. A program that sleeps gets this many times as long.
constexpr int usual_limit_s = 10;
constexpr int patience = 4;

std::string diagnosis_in(const std::string& errors) {
    const std::string start = "simulator: ";
    const std::size_t at = errors.rfind(start);
    return at == errors.npos ? "" : errors.substr(at + start.size());
}

// From standard error, since a run that fails may leave no trace. A note ends with its advice.
std::string notes_in(const std::string& errors) {
    constexpr int max_notes = 2;
    std::string notes;
    std::string note;
    int count = 0;
    for (const std::string& line : lines_of(errors)) {
        if (!line.starts_with("  ")) note.clear();
        if (line.starts_with("note: ") || !note.empty()) note += line + "\n";
        if (note.empty() || !line.starts_with("  Try: ")) continue;
        notes += for_student(std::exchange(note, {}));
        if (++count == max_notes) break;
    }
    return notes;
}

std::string explain_stop(const os::process_result& result) {
    if (result.timed_out) {
        return "the program did not finish within " + std::to_string(patience * limit_s()) +
               " s\nLook for a loop that never ends, or a wait for something that never happens.";
    }
    if (result.status == 128 + SIGXFSZ) {
        return "the program never stopped printing or calling CUDA\nLook for a loop that never "
               "ends.";
    }
    if (std::string diagnosis = diagnosis_in(result.errors); !diagnosis.empty())
        return for_student(diagnosis);

    // What came before the last note has either been shown as a note, or is not the cause.
    const std::size_t last_advice = result.errors.rfind("\n  Try: ");
    const std::size_t notes_end =
        last_advice == result.errors.npos ? 0 : result.errors.find('\n', last_advice + 1) + 1;
    const std::string last_words = indented(result.errors.substr(notes_end), 6);
    if (result.status > 128 && result.status < 128 + NSIG) {
        return std::string("the program crashed: ") + strsignal(result.status - 128) + "\n" +
               last_words + "`make run` leaves a program that you can give to gdb.";
    }
    if (result.errors.find("CUDA error") != result.errors.npos)
        return "a CUDA call failed\n" + last_words;
    return "the program exited with status " + std::to_string(result.status) +
           " before its results were checked\n" + last_words +
           "Your functions must return to their caller.";
}

// The advice stays last, since an exercise may replace it.
std::string with_trial(const std::string& explanation, const std::string& report) {
    if (!report.starts_with(driver::report_running)) return explanation;
    const std::string text = explanation + (explanation.ends_with('\n') ? "" : "\n");
    const std::size_t advice = std::min(text.rfind("Try: "), text.size());
    return text.substr(0, advice) + report.substr(report.find(' ') + 1) + text.substr(advice);
}

// Time spent waiting for a core is not counted, so a busy machine fails nobody.
os::process_result run_here(const fs::path& program, os::process_options options) {
    const std::chrono::seconds limit(patience * limit_s());
    constexpr int worst_slowdown = 100;
    options.time_limit = worst_slowdown * limit;
    driver::fair_clock clock;
    options.is_overdue = [&](pid_t running) {
        return clock.advance(running, std::chrono::seconds(1)) >= limit;
    };
    return os::run({program}, options);
}

// Behind LAUNCH a program may wait in a queue, so its time is kept where it runs.
os::process_result run_launched(const fs::path& program, const os::process_options& options) {
    constexpr int timeout_status = 124;
    os::process_result result =
        os::run({"support/make/launch.sh", variable("WORKBOOK_BUILD"), "timeout", "--kill-after=5",
                 std::to_string(patience * limit_s()), program},
                options);
    result.timed_out = result.status == timeout_status;
    return result;
}

}  // namespace

int limit_s() {
    const std::string chosen = variable("WORKBOOK_SECONDS");
    if (chosen.empty()) return usual_limit_s;
    if (chosen.size() > 5 || chosen.find_first_not_of("0123456789") != chosen.npos ||
        std::stoi(chosen) == 0) {
        throw cannot_run("WORKBOOK_SECONDS=" + chosen + " is not a number from 1 to 99999");
    }
    return std::stoi(chosen);
}

// The harness's lines mean nothing to a student, who did not write them.
std::string for_student(const std::string& message) {
    static const std::regex callers(
        R"(\nThat line was reached from \S*driver\.[^\n]*| \(from \S*driver\.[^)]*\)|, from \S*driver\.\w+:\d+)");
    static const std::regex harness(R"(at \S*support/course/workbook/driver/\S+:\d+)");
    static const std::regex bench(R"(, allocated at \S*/checking/\S+:\d+( \(from [^)]*\))?)");
    static const std::regex array(R"(\S*driver/arrays\.hpp:\d+ \(from ([^)]*)\))");
    std::string text = std::regex_replace(message, array, "$1");
    text = std::regex_replace(std::regex_replace(text, bench, ""), callers, "");
    text = std::regex_replace(text, harness, "in the checker");
    // The simulator indents its details, and a verdict indents them again.
    text = replaced(text, "\n  ", "\n");
    text = replaced(text, "SIM_PROGRAM_SECONDS", "WORKBOOK_SECONDS");
    // The checker only reads the results, so the wait that is missing is the student's.
    return replaced(text, "missing wait in the checker",
                    "missing wait: your function returned before the GPU had finished");
}

machine machine_of(const fs::path& checker) {
    machine settings;
    if (!fs::exists(checker / "machine")) return settings;
    for (const std::string& line :
         lines_of(replaced(os::read_file(checker / "machine"), "\r", ""))) {
        const std::size_t equals = line.find('=');
        if (line.starts_with("SIM_")) settings[line.substr(0, equals)] = line.substr(equals + 1);
    }
    return settings;
}

fs::path trace_of(const fs::path& program) {
    return program.string() + ".trace";
}

std::string report_from(const fs::path& program, const char* suffix) {
    const fs::path path = program.string() + ".report" + suffix;
    return fs::exists(path) ? os::read_file(path) : "";
}

outcome run_program(const fs::path& program, const machine& settings) {
    const std::string report_path = program.string() + ".report";
    for (const char* suffix : {"", driver::facts_suffix, driver::leaks_suffix})
        fs::remove(report_path + suffix);
    fs::remove(trace_of(program));

    os::process_options options;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (text.starts_with("SIM_")) options.environment[text.substr(0, text.find('='))] = {};
    }
    options.environment["SIM_PROGRAM_SECONDS"] = std::to_string(limit_s());
    options.environment["SIM_DIRTY_MEMORY"] = "1";
    options.environment["SIM_TRACE"] = trace_of(program).string();
    options.environment[driver::report_variable] = report_path;
    for (const auto& [name, value] : settings) options.environment[name] = value;

    const os::process_result result = settings.contains("WORKBOOK_LAUNCH")
                                          ? run_launched(program, options)
                                          : run_here(program, options);
    for (const char* sign : {"The simulator cannot run", "error while loading shared libraries",
                             "LAUNCH started nothing"}) {
        if (result.status != 0 && result.errors.find(sign) != result.errors.npos) {
            throw cannot_run(result.errors);
        }
    }
    const std::string report = report_from(program);
    const auto reported = [&](ending kind) {
        return outcome{kind, report.substr(report.find(": ") + 2), result.output + result.errors,
                       result.errors, notes_in(result.errors)};
    };
    if (report.starts_with(driver::report_cannot_run)) return reported(ending::unable);
    // A diagnosis that comes at exit is the cause of any wrong value before it.
    if (diagnosis_in(result.errors).empty() || result.status == 0) {
        if (report.starts_with(driver::report_wrong)) return reported(ending::wrong);
        if (report.starts_with(driver::report_skipped)) return reported(ending::skipped);
        if (report.starts_with(driver::report_right) && result.status == 0)
            return reported(ending::right);
    }
    return {ending::stopped, with_trial(explain_stop(result), report), result.output, result.errors,
            notes_in(result.errors)};
}

}  // namespace grading
