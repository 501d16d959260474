// The program behind `make study`: the study as a job for the task runner.

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "study/results.hpp"
#include "system/files.hpp"
#include "tasks/tool.hpp"

namespace study {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(task, backend, variant, managed, batch_size, streams, threads,
                                   trials, timed_events, expected_seconds, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(plan, methods, fingerprint, tasks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(outcome, status, note, machine, digest, events_per_second,
                                   per_event)

namespace {

using tasks::json;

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

choices read_choices(tasks::words given) {
    CLI::App app;
    choices chosen;
    declare_choices(app, chosen);
    try {
        app.parse(std::vector(given.rbegin(), given.rend()));  // it reads from the back
    } catch (const CLI::CallForHelp&) {
        throw tasks::bad_usage(app.help());
    } catch (const CLI::ParseError& error) {
        throw tasks::bad_usage(error.what());
    }
    if (std::isnan(chosen.seconds.value_or(0))) throw tasks::bad_usage("--seconds needs a number");
    if (chosen.paper_length && (chosen.backend == "sim" || !chosen.managed_on_gpu)) {
        fmt::print(
            "The paper's length applies only to a GPU. The simulator needs one short trial.\n");
    }
    return chosen;
}

// Each task is one step, whose key is the task's number.
class study_job : public tasks::job {
public:
    using job::job;

    traits about() const override { return {.kind = "study", .variable = "STUDY_DIR"}; }

    json make_plan(tasks::words given) const override {
        return study::make_plan(read_choices(given));
    }

    std::vector<tasks::task> adopt(const json& stored) override {
        plan_ = stored.get<plan>();
        std::vector<tasks::task> listed;
        for (const task& work : plan_.tasks) {
            const std::string key = std::to_string(listed.size() + 1);
            listed.push_back(
                {description(work), !work.is_simulated(), work.expected_seconds, {key}});
        }
        return listed;
    }

    void announce(tasks::words remaining) const override;

    json run_step(const std::string& key) const override {
        std::string log;
        outcome result = run_task(task_of(key), log);
        os::write_file(home.log_file(key), log);
        return result;
    }

    bool is_final(const json& result) const override {
        return result.get<outcome>().status == "ok";
    }

    std::string progress(const std::string& key, const json& result) const override {
        return fmt::format("{}  {}{}", task_of(key).backend, description(task_of(key)),
                           is_final(result) ? "" : "  FAILED: " + result.get<outcome>().note);
    }

    bool gather() override;

    std::vector<std::filesystem::path> outputs() const override { return {csv_file_, page_file_}; }

private:
    const task& task_of(const std::string& key) const {
        return plan_.tasks.at(std::stoul(key) - 1);
    }
    outcome read_outcome(const std::string& key) const;

    const std::filesystem::path csv_file_ = home / "study.csv";
    const std::filesystem::path page_file_ = home / "study.html";
    plan plan_;
};

void study_job::announce(tasks::words remaining) const {
    const auto simulated_count = std::ranges::count_if(plan_.tasks, &task::is_simulated);
    fmt::print("The study has {} tasks: {} on the GPU and {} in the simulator.\n",
               plan_.tasks.size(), plan_.tasks.size() - simulated_count, simulated_count);
    double gpu_minutes = 0;
    for (const std::string& key : remaining)
        gpu_minutes += task_of(key).is_simulated() ? 0 : task_of(key).expected_seconds / 60.0;
    if (gpu_minutes > 120) {
        fmt::print(
            "It needs the GPU for about {:.0f} hours. make submit WHAT=study spreads it over a "
            "cluster.\n",
            gpu_minutes / 60);
    } else if (gpu_minutes > 0) {
        fmt::print("It needs the GPU for about {} min.\n", std::ceil(gpu_minutes));
    }
}

outcome study_job::read_outcome(const std::string& key) const try {
    const std::optional<json> result = home.read_result(key);
    return result ? result->get<outcome>() : outcome{.note = "it has not run"};
} catch (const std::exception& error) {
    return {.status = "failed", .note = error.what()};
}

bool study_job::gather() {
    std::vector<outcome> outcomes;
    while (outcomes.size() < plan_.tasks.size())
        outcomes.push_back(read_outcome(std::to_string(outcomes.size() + 1)));
    const std::vector<results> parts = by_backend(plan_, outcomes);
    os::write_file(csv_file_, to_csv(parts));
    os::write_file(page_file_, to_page(parts));

    std::size_t count = 0;
    std::size_t good = 0;
    for (const results& part : parts) {
        fmt::print("\n{} on {}{}\n", part.is_simulated() ? "Modelled" : "Measured", part.machine(),
                   part.is_simulated() ? "; no GPU was timed" : "");
        for (const finding& each : findings_of(part))
            fmt::print("  {}\n      {}\n      The paper: {}\n", each.question, each.here,
                       each.published);
        for (const row& each : part.rows) {
            ++count;
            good += each.is_ok() ? 1 : 0;
            if (each.is_ok() || count - good > 10) continue;  // the page names them all
            fmt::print("  Task {} ({}): {}\n", each.number, description(each.work),
                       each.result.note);
            const std::filesystem::path log = home.log_file(std::to_string(each.number));
            if (std::filesystem::exists(log))
                fmt::print("      Its output is in {}\n", log.string());
        }
    }
    fmt::print("\n{} of {} tasks passed. Wrote {} and {}\n", good, count, csv_file_.string(),
               page_file_.string());
    return good == count;
}

}  // namespace
}  // namespace study

int main(int argc, char** argv) {
    return tasks::run_tool(std::vector<std::string>(argv + 1, argv + argc), [](tasks::store home) {
        return std::make_unique<study::study_job>(std::move(home));
    });
}
