#include "tasks/tool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "system/process.hpp"
#include "tasks/runner.hpp"
#include "text/parse.hpp"

namespace tasks {
namespace {

constexpr const char* usage = R"(make runs this program for you, with these commands:
  plan FOLDER [--again] CHOICES...   write the plan; --again repeats one that is finished
  list FOLDER                        print each task's number, back end, seconds and name
  done FOLDER                        print the numbers of the tasks that need not run again
  run FOLDER N                       run one task
  run FOLDER [--jobs N]              run all that are not done
  gather FOLDER                      write the outputs from the results that are there
  all FOLDER [--jobs N] [--launch BUILD] [--again] CHOICES...   plan, run and gather)";

// The value of `flag`, if `rest` starts with it. Both are then taken off.
std::optional<std::string> take(words& rest, const std::string& flag) {
    if (rest.size() < 2 || rest[0] != flag) return std::nullopt;
    std::string value = rest[1];
    rest = rest.subspan(2);
    return value;
}

bool take_again(words& rest) {
    const bool is_given = !rest.empty() && rest[0] == "--again";
    if (is_given) rest = rest.subspan(1);
    return is_given;
}

int take_jobs(words& rest) {
    const auto jobs = text::number_in(take(rest, "--jobs").value_or("1"), 1, 9999);
    if (!jobs) throw bad_usage("JOBS takes a number from 1 to 9999.");
    return *jobs;
}

void print_tasks(const runner& steps, bool only_done) {
    std::size_t number = 0;
    for (const task& work : steps.all_tasks()) {
        ++number;
        if (!only_done) {
            fmt::print("{}\t{}\t{}\t{}\n", number, work.needs_gpu ? "gpu" : "sim",
                       work.expected_seconds, work.name);
        } else if (steps.is_done(work)) {
            fmt::print("{}\n", number);
        }
    }
}

bool run(runner& steps, words rest) {
    const int jobs = take_jobs(rest);
    if (rest.empty()) return steps.run_remaining(jobs);
    const std::size_t count = steps.all_tasks().size();
    if (const auto number = text::number_in(rest[0], 1, count); number && rest.size() == 1)
        return steps.run_task(*number - 1);
    throw bad_usage(fmt::format("There is no task '{}'. Use 1 to {}.", rest[0], count));
}

// Returns false if LAUNCH gave no result at all, so that there is nothing new to gather.
bool run_behind_launch(const runner& steps, const fs::path& folder, const std::string& build,
                       int jobs) {
    const auto dates_of_results = [&] {
        std::map<fs::path, fs::file_time_type> dates;
        for (const fs::path& each : steps.result_files()) dates[each] = fs::last_write_time(each);
        return dates;
    };
    if (steps.remaining_steps().empty()) return true;
    const auto before = dates_of_results();
    const os::process_result ended =
        os::run({"support/make/launch.sh", build, fs::canonical("/proc/self/exe"), "run", folder,
                 "--jobs", std::to_string(jobs)},
                {.capture = false});
    return ended.status == 0 || dates_of_results() != before;
}

bool do_all(runner& steps, const fs::path& folder, words rest) {
    const int jobs = take_jobs(rest);
    const std::optional<std::string> build = take(rest, "--launch");
    const bool again = take_again(rest);
    steps.plan(rest, again);
    if (!build) {
        steps.run_remaining(jobs);
    } else if (!run_behind_launch(steps, folder, *build, jobs)) {
        return false;
    }
    return steps.gather();
}

bool obey(job& work, const std::string& command, words rest) {
    runner steps(work);
    if (command == "plan" || command == "all") {
        steps.take_folder();
        if (command == "all") return do_all(steps, work.home.path(), rest);
        const bool again = take_again(rest);
        steps.plan(rest, again);
        return true;
    }
    const bool only_reads = command == "list" || command == "done";
    if (command != "run" && (!rest.empty() || (!only_reads && command != "gather")))
        throw bad_usage(usage);
    steps.load();
    if (command == "run") return run(steps, rest);
    if (only_reads) {
        print_tasks(steps, command == "done");
        return true;
    }
    steps.take_folder();
    return steps.gather();
}

}  // namespace

int run_tool(words arguments, const std::function<std::unique_ptr<job>(store)>& make_job) try {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // so that progress shows in a batch log
    if (arguments.size() < 2) throw bad_usage(usage);
    const std::unique_ptr<job> work = make_job(store(arguments[1]));
    return obey(*work, arguments[0], arguments.subspan(2)) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return dynamic_cast<const bad_usage*>(&error) != nullptr ? 2 : EXIT_FAILURE;
}

}  // namespace tasks
