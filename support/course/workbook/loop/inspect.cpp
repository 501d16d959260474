// The commands that show what a program did without grading it: `make run` and `make profile EX=`.

#include <fmt/format.h>

#include <algorithm>

#include "system/files.hpp"
#include "system/process.hpp"
#include "trace/file.hpp"
#include "trace/limits/limits.hpp"
#include "trace/summary.hpp"
#include "workbook/grading/observation.hpp"
#include "workbook/grading/text.hpp"
#include "workbook/loop/commands.hpp"
#include "workbook/loop/includes.hpp"

namespace workbook {
namespace {

using namespace grading;

struct simulation {
    std::string output;
    std::string failure;
    std::vector<observation> first_trial;
    // The trials of the first one's size, by index, and the rounds of each.
    std::map<int, int> rounds_by_trial = {};
    std::string card = {};
};

// Unlike a check, these follow the user's choice of platform.
std::string platform(const exercise& chosen) {
    if (!variable("SIM_PLATFORM").empty()) return variable("SIM_PLATFORM");
    return machine_of(chosen.checker()).try_emplace("SIM_PLATFORM", "linux").first->second;
}

simulation simulate(const exercise& chosen, const builder& built) {
    if (const auto complaint = built.build(target::sim))
        return {"", "the file does not compile\n" + *complaint, {}};
    machine settings = machine_of(chosen.checker());
    settings["SIM_PLATFORM"] = platform(chosen);
    settings["SIM_GPU"] = variable("SIM_GPU");
    const outcome result = run_program(built.program(target::sim), settings);
    if (result.ending != ending::right)
        return {result.output, built.tidied(result.explanation), {}};

    const std::vector<trace::record> records = trace::read(trace_of(built.program(target::sim)));
    std::vector<observation> seen = observations_in(records, chosen.file_name());
    std::map<int, int> rounds_by_trial;
    for (const observation& each : seen) {
        if (each.size == seen.front().size) rounds_by_trial[each.trial] = each.rounds;
    }
    std::erase_if(seen, [](const observation& each) { return each.trial != 0; });
    return {result.output, "", seen, rounds_by_trial, std::get<trace::header>(records.at(0)).card};
}

const std::vector<std::string> figure_names = {"CPU faults", "GPU faults",  "to GPU",
                                               "to host",    "GPU to GPU",  "transfers",
                                               "remote",     "allocations", "modelled time"};

std::vector<std::string> figures_of(const simulation& done) {
    if (!done.failure.empty()) return {figure_names.size(), "-"};
    trace::summary sum;
    std::uint64_t remote_bytes = 0;
    std::uint64_t allocation_count = 0;
    std::uint64_t modelled_ns = 0;
    for (const observation& seen : done.first_trial) {
        for (const trace::record& each : seen.records) sum.add(each);
        remote_bytes += seen.remote_bytes();
        allocation_count += seen.all<trace::allocation>().size();
        modelled_ns += seen.modelled_ns;
    }
    return {count_text(sum.cpu_faults),
            count_text(sum.gpu_faults),
            size_text(sum.total.h2d_bytes),
            size_text(sum.total.d2h_bytes),
            size_text(sum.total.d2d_bytes),
            count_text(sum.total.h2d_transfers + sum.total.d2h_transfers),
            size_text(remote_bytes),
            count_text(allocation_count),
            count_text(modelled_ns / 1000) + " us"};
}

// The first trial, which the table shows, and before it the longest of the same size, if there is
// one: what goes back and forth shows best over many rounds.
std::vector<std::string> report_sections(const simulation& done) {
    if (done.first_trial.empty()) return {};
    std::vector<std::string> items;
    const auto add = [&](int trial, int rounds) {
        const observation& first = done.first_trial.front();
        const std::string heading =
            trial == 0 && !first.about.empty()
                ? "With " + first.about
                : fmt::format("Size {}{}", count_text(first.size),
                              rounds > 1 ? fmt::format(", {} rounds", rounds) : "");
        items.insert(items.end(), {"--section", heading, fmt::format("workbook trial {} ", trial)});
    };
    const auto [longest, most_rounds] = *std::ranges::max_element(
        done.rounds_by_trial, {}, [](const auto& each) { return each.second; });
    if (longest != 0) add(longest, most_rounds);
    add(0, done.first_trial.front().rounds);
    return items;
}

// By a program of its own, so that a first `make check` need not wait for it to be built.
void write_report(const request& asked, const exercise& chosen,
                  const std::vector<std::string>& items) {
    const std::string chosen_folder = variable("WORKBOOK_PROFILE_DIR");
    const fs::path folder =
        chosen_folder.empty() ? asked.options.build / "profile" : fs::path(chosen_folder);
    std::vector<std::string> command = {asked.options.build / "bin/trace-report",
                                        folder / chosen.name(), "The exercise " + chosen.name()};
    command.insert(command.end(), items.begin(), items.end());
    const os::process_result result = os::run(command);
    if (result.status != 0) throw cannot_run(result.errors);
    fmt::print("\n{}", result.output);
}

// After a pass, a bare `make run` has moved on, which is not always what was meant.
void mention_last_solved(const request& asked, const exercise& chosen) {
    if (!asked.exercise_name.empty() || asked.who.state_of(chosen) != state::not_started) return;
    const std::vector<exercise> all = find_exercises(asked.stage);
    const auto place = std::ranges::find(all, chosen.folder, &exercise::folder);
    if (place == all.begin()) return;
    fmt::print("That was the starter of {}. For the one that you have solved: make run EX={}\n",
               chosen.name(), place[-1].name());
}

source_files files_of(const request& asked, const exercise& chosen) {
    return with_own_headers(chosen, asked.file_for(chosen), asked.source_for(chosen));
}

void refuse_missing_gpu(const request& asked) {
    if (!asked.missing_gpu.empty())
        throw cannot_run("BACKEND=gpu, but " + asked.missing_gpu + ". Use BACKEND=sim.");
}

}  // namespace

grade run(const request& asked) {
    refuse_missing_gpu(asked);
    const exercise chosen = asked.chosen();
    const source_files source = files_of(asked, chosen);
    const fs::path folder = asked.options.build / "exercises" / chosen.name() / "run";
    const builder built(chosen, asked.options.build, folder, source);
    fs::remove(built.program(target::sim));
    const simulation done = simulate(chosen, built);

    fmt::print("{}, in the simulator (platform {})\n", chosen.name(), platform(chosen));
    if (!done.output.empty()) {
        fmt::print("\nWhat it printed. The checker calls your code in several trials\n{}\n",
                   done.output);
    }
    fmt::print("{}", indented(done.failure.empty() ? "The results are right." : done.failure));
    for (const observation& seen : done.first_trial) {
        const std::string moved = seen.moved().describe(SIZE_MAX);
        const std::string size =
            "size " + count_text(seen.size) +
            (seen.rounds > 1 ? fmt::format(" and {} rounds", seen.rounds) : "");
        fmt::print("\nWhat moved, with {} (simulated)\n{}", seen.about.empty() ? size : seen.about,
                   built.tidied(indented(moved.empty() ? "Nothing." : moved)));
        trace::kernel_totals kernels;
        for (const trace::kernel& each : seen.all<trace::kernel>()) kernels.add(each);
        if (const std::string table = kernels.table(); !table.empty())
            fmt::print("\nIts kernels, longest first (modelled on {})\n{}", done.card, table);
    }
    if (fs::exists(built.program(target::sim)))
        fmt::print("\nThe program is {}\n", (folder / "sim").string());
    if (done.failure.empty()) fmt::print("To see it drawn: make profile EX={}\n", chosen.name());
    mention_last_solved(asked, chosen);
    if (!done.failure.empty()) return grade::not_yet;
    if (!asked.options.use_gpu) return grade::pass;

    const step on_gpu = check_on_gpu(chosen, built);
    fmt::print("{}", on_gpu.lines);
    return on_gpu.grade;
}

grade profile(const request& asked) {
    refuse_missing_gpu(asked);
    const exercise chosen = asked.chosen();
    std::vector<std::pair<std::string, source_files>> sources = {
        {"starter", read_source(chosen.starter())}, {"yours", files_of(asked, chosen)}};
    if (fs::exists(chosen.solution()))
        sources.emplace_back("solution", read_source(chosen.solution()));

    std::string titles;
    std::string failures;
    std::string card;
    std::vector<std::string> rows(figure_names.size());
    const os::scratch_folder scratch;  // the report quotes the sources that are in it
    std::vector<std::string> items;
    std::vector<std::string> sections;
    for (const auto& [title, source] : sources) {
        const builder built(chosen, asked.options.build, scratch / title, source);
        const simulation done = simulate(chosen, built);
        if (done.failure.empty()) {
            items.insert(items.end(), {"--trace", title, trace_of(built.program(target::sim))});
        } else {
            items.insert(items.end(),
                         {"--failed", title, indented(done.failure, 12).substr(0, 2000)});
        }
        if (sections.empty()) sections = report_sections(done);
        if (!done.card.empty()) card = ", card " + done.card;
        const std::vector<std::string> figures = figures_of(done);
        titles += fmt::format("{:>12}", title);
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i] += fmt::format("{:>12}", figures[i]);
        if (!done.failure.empty())
            failures +=
                fmt::format("  No figures for {}: {}\n", title, lines_of(done.failure).at(0));
    }
    fmt::print("{}: simulated counts (platform {}{})\n  {:<14}{}\n", chosen.name(),
               platform(chosen), card, "", titles);
    for (std::size_t i = 0; i < rows.size(); ++i)
        fmt::print("  {:<14}{}\n", figure_names[i], rows[i]);
    fmt::print("{}", failures);
    items.insert(items.end(), sections.begin(), sections.end());
    write_report(asked, chosen, items);
    return grade::pass;
}

}  // namespace workbook
