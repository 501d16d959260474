// The program behind `make study`. Its steps are separate, so that a cluster can run the tasks as
// a job array.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "study/csv.hpp"
#include "study/findings.hpp"
#include "study/page.hpp"
#include "study/plan.hpp"
#include "study/runner.hpp"
#include "system/files.hpp"
#include "tasks/list.hpp"

namespace study {
namespace {

void declare_choices(CLI::App& app, choices& chosen) {
    app.add_option("--backend", chosen.backend)->check(CLI::IsMember({"gpu", "sim"}));
    app.add_option("--managed", chosen.managed_on_gpu,
                   "off sends managed variants to the simulator");
    app.add_flag("--paper", chosen.paper_length, "8 trials of 5 minutes for each point on a GPU");
    app.add_option("--variants", chosen.variants)
        ->delimiter(',')
        ->check(CLI::IsMember(all_variants));
    app.add_option("--concurrency", chosen.concurrency, "The numbers of streams, such as 1,2,4")
        ->delimiter(',')
        ->check(CLI::Range(1, 1024));
    app.add_option("--batchSize", chosen.batch_size, "Of the second half; 1 leaves that out")
        ->check(CLI::Range(1, 1024));
    app.add_option("--trials", chosen.trials, "For each point on a GPU")
        ->check(CLI::Range(1, 1000));
    app.add_option("--seconds", chosen.seconds, "Of each trial on a GPU")
        ->check(CLI::Range(0.01, 86400.0));
    const auto declare_inputs = [&](const std::string& prefix, choices::inputs& inputs) {
        app.add_option(prefix + "Program", inputs.program);
        app.add_option(prefix + "Data", inputs.data);
        app.add_option(prefix + "DataName", inputs.data_name);
    };
    declare_inputs("--gpu", chosen.gpu);
    declare_inputs("--sim", chosen.sim);
}

void write_plan(const folder& home, const choices& chosen, bool repeat_if_finished) {
    if (std::isnan(chosen.seconds.value_or(0)))
        throw std::invalid_argument("--seconds needs a number");
    const plan made = make_plan(chosen);
    const std::filesystem::path earlier = home.begin(made, repeat_if_finished);
    if (!earlier.empty()) fmt::print("The study that was here is now in {}\n", earlier.string());

    std::size_t done = 0;
    std::size_t on_gpu = 0;
    double gpu_minutes = 0;
    for (std::size_t index = 0; index < made.tasks.size(); ++index) {
        const bool is_done = home.is_done(index + 1);
        done += is_done ? 1 : 0;
        if (made.tasks[index].is_simulated()) continue;
        ++on_gpu;
        gpu_minutes += is_done ? 0 : made.tasks[index].expected_seconds / 60.0;
    }
    fmt::print("The study has {} tasks: {} on the GPU and {} in the simulator.\n",
               made.tasks.size(), on_gpu, made.tasks.size() - on_gpu);
    if (done > 0) fmt::print("{} are done already, and are kept.\n", done);
    if (gpu_minutes > 120) {
        fmt::print(
            "It needs the GPU for about {:.0f} hours. make submit WHAT=study spreads it over a "
            "cluster.\n",
            gpu_minutes / 60);
    } else if (gpu_minutes > 0) {
        fmt::print("It needs the GPU for about {} min.\n", std::ceil(gpu_minutes));
    }
    if (chosen.paper_length && on_gpu < made.tasks.size()) {
        fmt::print(
            "The paper's length applies only to a GPU. The simulator needs one short trial.\n");
    }
}

void list_tasks(const plan& planned) {
    std::size_t index = 0;
    for (const task& work : planned.tasks)
        tasks::print_line(index++, work.backend, work.expected_seconds, description(work));
}

void list_done(const folder& home) {
    const std::size_t task_count = home.read_plan().tasks.size();
    for (std::size_t number = 1; number <= task_count; ++number) {
        if (home.is_done(number)) fmt::print("{}\n", number);
    }
}

bool run_one(const folder& home, const std::string& number) {
    const plan planned = home.read_plan();
    const std::size_t index = tasks::index_of(number, planned.tasks.size());
    return run_task(home, planned.tasks[index], index + 1);
}

bool write_results(const folder& home) {
    const std::vector<results> parts = gather(home);
    os::write_file(home.csv_file(), to_csv(parts));
    os::write_file(home.page_file(), to_page(parts));

    std::size_t count = 0;
    std::size_t good = 0;
    for (const results& part : parts) {
        fmt::print("\n{} on {}{}\n", part.is_simulated() ? "Modelled" : "Measured", part.machine(),
                   part.is_simulated() ? "; no GPU was timed" : "");
        for (const finding& each : findings_of(part))
            fmt::print("  {}\n      {}\n", each.question, each.here);
        for (const row& each : part.rows) {
            ++count;
            good += each.is_ok() ? 1 : 0;
            if (each.is_ok() || count - good > 10) continue;  // the page names them all
            fmt::print("  Task {} ({}): {}\n", each.number, description(each.work),
                       each.result.note);
            const std::filesystem::path log = home.log_file(each.number);
            if (std::filesystem::exists(log))
                fmt::print("      Its output is in {}\n", log.string());
        }
    }
    fmt::print("\n{} of {} tasks passed. Wrote {} and {}\n", good, count, home.csv_file().string(),
               home.page_file().string());
    return good == count;
}

}  // namespace
}  // namespace study

int main(int argc, char** argv) try {
    CLI::App app(
        "Repeats the CMS study of unified memory. `make study` takes these steps for you.");
    app.require_subcommand(1);
    std::string path;
    const auto step = [&](const char* name, const char* help) {
        CLI::App* command = app.add_subcommand(name, help);
        command->add_option("folder", path, "Where the study is kept")->required();
        return command;
    };

    study::choices chosen;
    bool repeat_if_finished = false;
    CLI::App* plan = step("plan", "Choose the tasks");
    study::declare_choices(*plan, chosen);
    plan->add_flag("--again", repeat_if_finished, "Start afresh if the same study is finished");
    const CLI::App* list = step("list", "Print each task's number, back end, seconds and name");
    const CLI::App* done = step("done", "Print the numbers of the tasks that need not run again");
    std::optional<std::string> number;
    int jobs = 1;
    CLI::App* run = step("run", "Run one task, or all that are not yet done");
    run->add_option("task", number);
    run->add_option("--jobs", jobs, "Simulations at once")->check(CLI::PositiveNumber);
    step("gather", "Write study.csv and study.html");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }

    const study::folder home(path);
    if (plan->parsed()) {
        study::write_plan(home, chosen, repeat_if_finished);
    } else if (list->parsed()) {
        study::list_tasks(home.read_plan());
    } else if (done->parsed()) {
        study::list_done(home);
    } else if (run->parsed()) {
        return (number ? study::run_one(home, *number) : study::run_remaining(home, jobs)) ? 0 : 1;
    } else {
        return study::write_results(home) ? 0 : 1;
    }
    return 0;
} catch (const std::exception& error) {
    std::fflush(stdout);
    fmt::print(stderr, "study: {}\n", error.what());
    return 1;
}
