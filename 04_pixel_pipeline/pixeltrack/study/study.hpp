// What a study is made of. A task is one point of a plot: pixeltrack with one set of flags, run
// for one trial or several. docs/study.md describes the whole.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace study {

// Of study.csv. Adding a column does not raise it.
inline constexpr int format_version = 1;

inline const std::vector<std::string> all_variants = {"explicit", "managed", "prefetch", "advise",
                                                      "prefetch_advise"};
inline const std::vector<std::string> scopes = {"conditions", "hits", "all"};

// The conditions alone are a scope already.
inline const std::vector<std::string> modules = {"beam_spot", "clusters", "hits", "tracks",
                                                 "vertices"};

inline std::string alone(const std::string& module) {
    return module + "_alone";
}

struct task {
    std::string backend = {};  // "gpu" or "sim"
    std::string variant = {};
    std::string managed = {};  // "none", a scope, or alone(module)
    int batch_size = 1;
    int streams = 1;  // batches in flight; with batches of 1, the paper's concurrent events
    int threads = 1;
    int trials = 1;
    int timed_events = 0;  // in the simulator; a GPU runs for a time instead
    int expected_seconds = 0;
    std::vector<std::string> command = {};

    bool is_simulated() const { return backend == "sim"; }
};

struct plan {
    std::map<std::string, std::string> methods = {};  // by back end, in a few sentences
    // Of the programs and the data, so that no study is continued with others than it began with.
    std::string fingerprint = {};
    std::vector<task> tasks = {};
};

struct outcome {
    // "ok", "failed", "missing", or "differs" from the other tasks in its tracks and vertices
    std::string status = "missing";
    std::string note = {};
    std::string machine = {};
    std::string digest = {};
    std::vector<double> events_per_second = {};    // of each trial: measured, or modelled
    std::map<std::string, double> per_event = {};  // simulated counts, by their column's name
};

// What the user may choose. Whatever is absent follows from the length and the back end.
struct choices {
    std::string backend = "sim";
    bool managed_on_gpu = true;
    bool paper_length = false;
    std::vector<std::string> variants = all_variants;
    std::vector<int> concurrency = {};
    std::optional<int> batch_size = {};
    std::optional<int> trials = {};
    std::optional<double> seconds = {};

    struct inputs {
        std::filesystem::path program = {};
        std::filesystem::path data = {};
        std::string data_name = {};  // for the page; by default the path
    };
    inputs gpu = {};
    inputs sim = {};
};

// Throws if a program or a data set that the plan needs is not there.
plan make_plan(const choices& chosen);

// A failure is an outcome too. What the program printed is added to `log`.
outcome run_task(const task& work, std::string& log);

// "prefetch for hits, 4 streams, batches of 32"
std::string description(const task& work);

}  // namespace study
