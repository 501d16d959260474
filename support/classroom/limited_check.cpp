#include "classroom/limited_check.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "system/files.hpp"
#include "system/process.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/check.hpp"

namespace classroom {
namespace {

using workbook::grade;

constexpr rlim_t max_file_bytes = 64 << 20;
constexpr std::size_t max_trouble_lines = 12;

// A check is two compilations and several runs. Each has a limit of its own, so only a machine that
// is too busy reaches this one.
std::chrono::seconds deadline_for(const limits& allowed) {
    return std::chrono::seconds(240 + 12 * allowed.seconds);
}

// Every process started from here inherits it, and cannot raise it again.
void lower_limit(decltype(RLIMIT_DATA) resource, rlim_t value) {
    rlimit limit = {};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
    setrlimit(resource, &limit);
}

// This process adopts its orphans, so killing children until none is left reaches all of them.
void stop_descendants() {
    for (bool found_any = true; found_any;) {
        found_any = false;
        for (const fs::directory_entry& thread : fs::directory_iterator("/proc/self/task")) {
            std::ifstream children(thread.path() / "children");
            for (pid_t child = 0; children >> child; found_any = true) {
                kill(child, SIGKILL);
                waitpid(child, nullptr, 0);
            }
        }
    }
}

workbook::verdict verdict_of(std::future<workbook::verdict>& check, const plan& planned,
                             const workbook::exercise& chosen) {
    if (check.wait_for(deadline_for(planned.limits)) != std::future_status::ready)
        return make_verdict(chosen, grade::cannot_run,
                            "  The check did not finish in time. Is this machine overloaded?\n");
    try {
        return check.get();
    } catch (const std::bad_alloc&) {
        return make_verdict(chosen, grade::not_yet, "  FAIL  the check ran out of memory\n");
    }
}

}  // namespace

void check_and_exit(const plan& planned, const workbook::exercise& chosen, const fs::path& file) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    lower_limit(RLIMIT_DATA, static_cast<rlim_t>(planned.limits.memory_mib) << 20);
    lower_limit(RLIMIT_FSIZE, max_file_bytes);
    lower_limit(RLIMIT_CORE, 0);
    setenv("WORKBOOK_NVCC", planned.nvcc.c_str(), 1);
    setenv("WORKBOOK_SECONDS", std::to_string(planned.limits.seconds).c_str(), 1);

    auto check = std::async(std::launch::async, [&] {
        return check_source(chosen, os::read_file(file), {.build = planned.build});
    });
    const workbook::verdict given = verdict_of(check, planned, chosen);
    std::fputs(given.text.c_str(), stdout);
    std::fflush(stdout);
    stop_descendants();
    _exit(static_cast<int>(given.grade));  // without waiting for a check that is overdue
}

mark check_with_limits(const fs::path& grades, const workbook::exercise& chosen,
                       const std::string& source) {
    std::string trouble;
    try {
        const os::scratch_folder scratch;
        os::write_file(scratch / "source", source);
        const os::process_result ended =
            os::run({"/proc/self/exe", "check", grades, chosen.folder, scratch / "source"},
                    {.environment = {{"TMPDIR", scratch.path()}}});
        constexpr result by_grade[] = {result::pass, result::not_yet, result::cannot_run};
        if (ended.status < std::ssize(by_grade) && !ended.output.empty())
            return {by_grade[ended.status], ended.output};
        trouble =
            "The check stopped with status " + std::to_string(ended.status) + ".\n" + ended.errors;
    } catch (const std::system_error& error) {
        trouble = error.what();
    }
    const std::string body = grading::indented(trouble, max_trouble_lines);
    return {result::cannot_run, make_verdict(chosen, grade::cannot_run, body).text};
}

}  // namespace classroom
