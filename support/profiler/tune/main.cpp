// simtune: records a run, searches for hints by replaying it, and proves them on a tuned copy.
// docs/tune.md describes it.

#include <fmt/format.h>

#include <future>

#include "report/run.hpp"
#include "text/numbers.hpp"
#include "tune/output_check.hpp"
#include "tune/project.hpp"
#include "tune/verdict.hpp"

namespace tune {
namespace {

constexpr auto usage = R"(Usage: simtune [options] [simcc's options] FILE... [-- ARGUMENT...]

Finds the prefetches and the advice that make a CUDA program faster in the simulator. It writes a
tuned copy, a diff and a report, and never changes your files. It runs the program three times.

  -o FOLDER        where to write (simtune-out)
  --leave FOLDER   put no hint into the headers there
  --in-words       explain what would help, and write nothing
)";

// The search may take about as long as a build and a run do.
constexpr std::uint64_t least_effort = 100'000'000;
constexpr std::uint64_t effort_for_each_access = 3;

// A word that seems to have been changed by the hints may only vary seldom, as the seconds do.
constexpr std::size_t max_witness_count = 4;

// The simulator's.
constexpr int bad_setting_status = 64;
constexpr int diagnosis_status = 70;

request parse(const words& given) {
    request asked;
    auto next = given.begin();
    const auto value = [&] {
        if (++next == given.end()) throw std::runtime_error(next[-1] + " needs a folder");
        return *next;
    };
    for (; next != given.end() && *next != "--"; ++next) {
        if (*next == "-o") {
            asked.out = value();
        } else if (*next == "--leave") {
            asked.left_folders.emplace_back(value());
        } else if (*next == "--in-words") {
            asked.is_in_words = true;
        } else if (!next->starts_with('-') && !fs::exists(*next) &&
                   fs::path(*next).extension().empty() && next != given.begin() &&
                   !next[-1].starts_with('-')) {
            throw std::runtime_error("there is no file " + *next +
                                     ". The program's arguments go after --");
        } else {
            asked.compiler_words.push_back(*next);
        }
    }
    if (next != given.end()) asked.arguments.assign(next + 1, given.end());
    return asked;
}

// A workspace has links to some of the tools, and its own builds of others.
fs::path simcc_beside(const fs::path& started_as) {
    const fs::path near = started_as.parent_path() / "simcc";
    return started_as.has_parent_path() && fs::exists(near)
               ? near
               : fs::canonical("/proc/self/exe").parent_path() / "simcc";
}

void require_success(const os::process_result& result, const char* otherwise) {
    if (result.status == 0) return;
    fmt::print("{}", result.output.substr(result.output.size() -
                                          std::min<std::size_t>(result.output.size(), 2000)));
    std::fflush(stdout);
    fmt::print(stderr, "{}", result.errors);
    if (result.status != bad_setting_status)
        fmt::print(stderr, "\nsimtune: {} (status {}).\n", otherwise, result.status);
    throw failed{result.status};
}

class tuner {
public:
    tuner(const request& asked, const fs::path& simcc) : asked_(asked), work_(asked, simcc) {}

    void run();

private:
    recording record();
    void prove(const words& texts, const search_result& expected, verdict& found);
    void publish(const words& texts, const verdict& found) const;

    request asked_;
    project work_;
    words outputs_;  // of the runs of the user's own code
    std::vector<fs::path> traces_;
};

// The probes disturb the times, so the run that is reported has none.
recording tuner::record() {
    std::future<void> probed =
        std::async(std::launch::async, build_with_probes, std::cref(work_), "probed");
    require_success(work_.build("written"), "the program does not build");
    const run_result plain = work_.run("written");
    require_success(plain.process,
                    fs::is_fifo("/dev/stdin") && plain.process.status != diagnosis_status
                        ? "the program fails as it is. If it reads its input, give that with <, "
                          "and not by a pipe"
                        : "the program fails as it is, so mend that first");
    probed.get();

    const fs::path script = work_.folder_of("probed") / "script";
    const run_result recorded = work_.run(
        "probed", {.environment = {{"SIM_TRACE", std::nullopt}, {script::variable, script}}});
    require_success(recorded.process, "the program failed when it was run again, with probes");
    outputs_ = {plain.process.output, recorded.process.output};
    traces_ = {plain.trace};
    return read_recording(script);
}

// Sets the conclusion, and `tuned` if the copy is both right and faster.
void tuner::prove(const words& texts, const search_result& expected, verdict& found) {
    const auto refuse = [&](const std::string& why) {
        found.conclusion =
            "Hints that helped in the replay were tried in a real run, and are not suggested: " +
            why;
    };
    const os::process_result built = work_.build("tuned", texts, {"-w"});
    if (built.status != 0) return refuse("the copy does not build. " + built.errors.substr(0, 600));
    const run_result ran = work_.run("tuned");
    if (ran.process.status != 0)
        return refuse("the copy fails. " + ran.process.errors.substr(0, 600));

    output_check outputs = compare_outputs(outputs_, ran.process.output);
    // Which thread prints what, and when, is a matter of chance.
    if (outputs.difference && found.written.thread_count > 1 && outputs_[0] != outputs_[1])
        outputs = {.is_possible = false};
    while (outputs.difference && outputs_.size() < max_witness_count) {
        outputs_.push_back(
            work_.run("written", {.environment = {{"SIM_TRACE", std::nullopt}}}).process.output);
        outputs = compare_outputs(outputs_, ran.process.output);
    }
    if (outputs.difference) {
        return refuse(fmt::format("the copy prints \"{}\" where yours prints \"{}\".",
                                  outputs.difference->second, outputs.difference->first));
    }
    const simulated_run tuned(ran.trace);
    const simulated_run& written = found.written;
    if (tuned.note_count > written.note_count)
        return refuse("the simulator has a new note on the copy. " +
                      ran.process.errors.substr(0, 600));
    if (!expected.is_worthwhile(written.time_ns, tuned.time_ns)) return;

    found.tuned = tuned;
    traces_.push_back(ran.trace);
    found.conclusion = fmt::format(
        "The tuned program was run: it is {:.2f} times as fast, and saves {}. {} The savings of "
        "single changes come from a replay, in which they were added one at a time.",
        1.0 * written.time_ns / tuned.time_ns,
        text::format_seconds(1e-9 * (written.time_ns - tuned.time_ns)),
        !outputs.is_possible
            ? "Its output could not be compared, since yours differs from run to run."
        : outputs.varying_count == 0 ? "Its output is the same."
                                     : fmt::format("Its output is the same, but for {} that can "
                                                   "differ between any two runs, as times do.",
                                                   text::counted(outputs.varying_count, "word")));
}

// With nothing to suggest, the copy is the user's own text, so that no older one is left there.
void tuner::publish(const words& texts, const verdict& found) const {
    const fs::path out = work_.publish(texts);
    const source_file& first = work_.program().files[0];
    const fs::path page = out / first.path.filename().replace_extension(".report");
    write_page(found, traces_, page);
    if (found.tuned) {
        fmt::print("\nThe tuned copy is {}, and its changes are in {}.",
                   (out / first.copy_name).string(),
                   (out / first.path.filename().replace_extension(".diff")).string());
    }
    if (found.tuned && work_.program().files.size() > 1) {
        fmt::print(
            "\nYour other files are copied there too. To build the copies, put this before your "
            "own flags: {}",
            report::command_line(work_.include_flags(out)));
    }
    fmt::print("\nOpen {} to see where the bytes went.\n", (page / "report.html").string());
}

void tuner::run() {
    const recording run = record();
    const program& whole = work_.program();
    const simulated_run written(traces_[0]);
    const data_flows flows = follow_data(run);
    const std::deque<target> targets = find_targets(run, whole);
    const char* chosen_card = std::getenv("SIM_GPU");
    const sim::card card(chosen_card != nullptr && *chosen_card != '\0' ? chosen_card
                                                                        : written.totals.card);
    search_result best = search({run, targets, card}, whole, flows,
                                least_effort + effort_for_each_access * written.access_count);

    verdict found = {whole.files[0].path.filename(), written};
    found.conclusion = "No hint would help enough to suggest it.";
    plan changes;
    for (const suggestion& each : best.suggestions) changes = changes + each.changes;
    const words texts = tuned_texts(whole, edits_for(changes, targets, run.machine.is_coherent));
    if (!changes.empty()) prove(texts, best, found);
    if (!found.tuned) best = {{}, best.as_written, best.as_written, best.without_paging_ns};

    std::uint64_t least_bytes = written.copied_bytes();
    for (const auto& [id, flow] : flows) least_bytes += flow.least_bytes();
    // It is the recorded run's, and a program need not do the same every time.
    if (least_bytes <= found.tuned.value_or(written).moved_bytes()) found.least_bytes = least_bytes;

    const explainer words_for = {whole, run, flows, targets, written};
    for (const suggestion& each : best.suggestions)
        found.offers.push_back({words_for.explain(each.changes), each.saved_ns, each.saved_bytes});
    found.remarks = words_for.remarks(best, found.tuned ? *found.tuned : written);
    fmt::print("{}", terminal_text(found, asked_.is_in_words));
    if (!asked_.is_in_words) publish(found.tuned ? texts : tuned_texts(whole, {}), found);
}

}  // namespace
}  // namespace tune

int main(int argc, char** argv) try {
    const tune::words given(argv + 1, argv + argc);
    if (given.empty() || given[0] == "-h" || given[0] == "--help") {
        std::fputs(tune::usage, given.empty() ? stderr : stdout);
        return given.empty() ? 2 : 0;
    }
    tune::tuner(tune::parse(given), tune::simcc_beside(argv[0])).run();
    return 0;
} catch (const tune::failed& failure) {
    return failure.status;
} catch (const std::exception& error) {
    std::fprintf(stderr, "simtune: %s\n", error.what());
    return 1;
}
