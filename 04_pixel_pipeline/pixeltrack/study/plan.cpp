#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "study/study.hpp"
#include "tasks/fingerprint.hpp"

namespace study {
namespace {

namespace fs = std::filesystem;

// A round is a batch for each stream. The first allocates the buffers, uploads the conditions and
// leaves the pages where a finished batch does. From then on every round is alike.
constexpr int sim_warmup_rounds = 1;
constexpr int sim_timed_rounds = 2;

void append(task& work, const std::vector<std::string>& words) {
    work.command.insert(work.command.end(), words.begin(), words.end());
}

int trials_of(const choices& chosen) {
    return chosen.trials.value_or(chosen.paper_length ? 8 : 3);
}

double seconds_of(const choices& chosen) {
    return chosen.seconds.value_or(chosen.paper_length ? 300 : 0.5);
}

int file_events_of(const choices& chosen) {
    return chosen.paper_length ? 1000 : 100;
}

void set_length_on_gpu(task& work, const choices& chosen) {
    work.threads = std::max(2, work.streams);  // as in the paper
    work.trials = trials_of(chosen);
    work.expected_seconds = static_cast<int>(work.trials * (seconds_of(chosen) + 2));
    // The warm-up covers the file, so each event's digest is taken before the clock starts.
    const int warmup_events = std::max(file_events_of(chosen), 4 * work.streams * work.batch_size);
    append(work, {"--fileEvents", std::to_string(file_events_of(chosen)), "--warmupEvents",
                  std::to_string(warmup_events), "--runForMinutes",
                  fmt::format("{:.6g}", seconds_of(chosen) / 60)});
}

// One event, repeated, gives every task the same work however few events it runs.
void set_length_in_simulator(task& work) {
    const int round = work.streams * work.batch_size;
    work.timed_events = sim_timed_rounds * round;
    work.expected_seconds = 2 + (sim_warmup_rounds + sim_timed_rounds) * round / 2;
    append(work, {"--fileEvents", "1", "--warmupEvents", std::to_string(sim_warmup_rounds * round),
                  "--maxEvents", std::to_string(work.timed_events)});
}

const choices::inputs& inputs_of(const choices& chosen, const std::string& backend) {
    return backend == "gpu" ? chosen.gpu : chosen.sim;
}

task with_command(task work, const choices& chosen, const std::vector<std::string>& scope_flags) {
    const choices::inputs& inputs = inputs_of(chosen, work.backend);
    append(work, {fs::absolute(inputs.program), "--data", fs::absolute(inputs.data), "--validation",
                  "--memory", work.variant});
    append(work, scope_flags);
    if (work.is_simulated()) {
        set_length_in_simulator(work);
    } else {
        set_length_on_gpu(work, chosen);
    }
    append(work, {"--batchSize", std::to_string(work.batch_size), "--numberOfStreams",
                  std::to_string(work.streams), "--numberOfThreads", std::to_string(work.threads)});
    return work;
}

std::set<int> concurrency_of(const choices& chosen, bool is_simulated, int batch_size) {
    if (!chosen.concurrency.empty()) return {chosen.concurrency.begin(), chosen.concurrency.end()};
    // Simulating 8 streams of batches would take as long as all the rest.
    return is_simulated && batch_size > 1 ? std::set{1, 2, 4} : std::set{1, 2, 4, 8};
}

void add_tasks(plan& made, const choices& chosen, const std::string& backend,
               const std::string& variant) {
    const bool is_simulated = backend == "sim";
    const auto add = [&](const std::string& managed, int batch_size, int streams,
                         const std::vector<std::string>& flags) {
        made.tasks.push_back(
            with_command({backend, variant, managed, batch_size, streams}, chosen, flags));
    };

    for (const int batch_size : std::set{1, chosen.batch_size.value_or(is_simulated ? 4 : 32)}) {
        for (const int streams : concurrency_of(chosen, is_simulated, batch_size)) {
            if (variant == "explicit") {
                add("none", batch_size, streams, {});
                continue;
            }
            for (const auto& scope : scopes) add(scope, batch_size, streams, {"--managed", scope});
        }
    }
    if (variant == "explicit") return;
    const int fewest = *concurrency_of(chosen, is_simulated, 1).begin();
    for (const auto& module : modules) add(alone(module), 1, fewest, {"--managedOnly", module});
}

std::string method_of(const choices& chosen, const std::string& backend) {
    const choices::inputs& inputs = inputs_of(chosen, backend);
    const std::string data = inputs.data_name.empty() ? inputs.data.string() : inputs.data_name;
    if (backend == "sim") {
        return fmt::format(
            "One trial, with one host thread, on the first event of {}, repeated. Each stream's "
            "first batch is left out, and with it the upload of the conditions.",
            data);
    }
    return fmt::format(
        "Trials of {:g} s after a warm-up, {} for each point, on up to {} events of {}. There is a "
        "host thread for each stream, and two for one stream.",
        seconds_of(chosen), trials_of(chosen), file_events_of(chosen), data);
}

std::string fingerprint_of(const choices::inputs& inputs) {
    const std::string program = tasks::fingerprint_of_file(inputs.program);
    if (!fs::is_regular_file(inputs.data / "raw.bin")) {
        throw std::invalid_argument(inputs.data.string() + " holds no raw.bin. Name a data set");
    }
    return program + tasks::fingerprint_of_data(inputs.data);
}

}  // namespace

plan make_plan(const choices& chosen) {
    const auto is_managed = [](const std::string& variant) { return variant != "explicit"; };
    const bool on_gpu = chosen.backend == "gpu";
    // Explicit then runs in the simulator too: a modelled time needs a modelled baseline.
    const bool is_rerouted =
        !chosen.managed_on_gpu && std::ranges::any_of(chosen.variants, is_managed);

    plan made;
    for (const std::string backend : {"gpu", "sim"}) {
        for (const std::string& variant : all_variants) {
            const bool runs_here = backend == "gpu"
                                       ? on_gpu && (chosen.managed_on_gpu || !is_managed(variant))
                                       : !on_gpu || is_rerouted;
            if (!runs_here || std::ranges::count(chosen.variants, variant) == 0) continue;
            add_tasks(made, chosen, backend, variant);
            made.methods[backend] = method_of(chosen, backend);
        }
    }
    for (const auto& [backend, method] : made.methods)
        made.fingerprint += fingerprint_of(inputs_of(chosen, backend));
    return made;
}

std::string description(const task& work) {
    return fmt::format("{}{}, {} stream{}, batches of {}", work.variant,
                       work.managed == "none" ? "" : " for " + work.managed, work.streams,
                       work.streams == 1 ? "" : "s", work.batch_size);
}

}  // namespace study
