#include "pixeltrack/app/options.hpp"

#include <oneapi/tbb/info.h>

#include <CLI/CLI.hpp>
#include <map>

#include "pixeltrack/app/number_flags.hpp"

namespace pixeltrack {
namespace {

// The program is built as build/<back end>/pixeltrack, and the generated events beside it.
std::filesystem::path builtin_data() {
    return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() /
           "data/builtin";
}

const std::map<std::string, managed_part> part_names = {
    {"conditions", managed_part::conditions}, {"beam_spot", managed_part::beam_spot},
    {"clusters", managed_part::clusters},     {"hits", managed_part::hits},
    {"tracks", managed_part::tracks},         {"vertices", managed_part::vertices}};

// The flags as typed, before defaults that depend on one another are settled.
struct flags {
    std::string data = builtin_data();
    int streams = 0;
    int batch_size = 0;
    std::string shrink;
    std::int64_t max_events = -1;
    double minutes = -1;
    bool transfer = false;
    std::string memory = "explicit";
    std::string managed = "all";
    std::vector<std::string> managed_only;
    std::string dump;
    std::string display;
};

std::string shrinkage_problem(const std::string& text) try {
    workload::parse_shrinkage(text);
    return "";
} catch (const std::invalid_argument& error) {
    return error.what();
}

void declare_flags(CLI::App& app, flags& typed, options& chosen) {
    constexpr double many = 1e15;
    app.option_defaults()->always_capture_default();
    app.add_option("--data", typed.data, "Folder with the nine data files")
        ->type_name("DIR")
        ->default_str("the generated set");
    app.add_option("--numberOfThreads", chosen.thread_count, "Host threads; 0 is one a core")
        ->transform(whole_number_from(0, 1024));
    app.add_option("--numberOfStreams", typed.streams, "Batches in flight; 0 is one a thread")
        ->transform(whole_number_from(0, 1024));
    app.add_option("--batchSize", typed.batch_size,
                   "Events in a batch; by default up to 32 on a GPU, fewer in a short job, else 1")
        ->default_str("")
        ->transform(whole_number_from(1, 1024));
    app.add_option("--shrink", typed.shrink,
                   "Divide the events in flight by this; auto halves them until they fit the GPU, "
                   "and is the default unless the streams or the batch size are given")
        ->type_name("N|auto")
        ->take_last()
        ->check(shrinkage_problem);
    app.add_option("--warmupEvents", chosen.warmup_events, "Events to run before the clock starts")
        ->transform(whole_number_from(0, many));
    app.add_option("--maxEvents", typed.max_events,
                   "Events to run, repeating the file if need be; -1 is each event once")
        ->transform(whole_number_from(-1, many));
    app.add_option("--runForMinutes", typed.minutes, "Repeat the file for this long instead")
        ->transform(number_from(-1, 1e6));
    app.add_option("--fileEvents", chosen.file_events, "Use only the file's first events")
        ->type_name("INT")
        ->default_str("all")
        ->transform(whole_number_from(1, many));
    app.add_flag("--transfer", typed.transfer, "Bring tracks and vertices back to the host");
    auto* validation = app.add_flag("--validation", chosen.validation,
                                    "Compare with the data set's counts; implies --transfer");
    auto* histogram = app.add_flag("--histogram", chosen.histogram,
                                   "Write histograms.csv here; transfers everything");
    auto* dump =
        app.add_option("--dump", typed.dump, "Write CSV tables there; transfers everything")
            ->type_name("DIR");
    auto* display = app.add_option("--display", typed.display,
                                   "Draw the first event as SVG; transfers everything")
                        ->type_name("[FILE]")
                        ->expected(0, 1)
                        ->default_str("display.svg");
    app.add_flag("--empty", chosen.empty, "Run no modules, to time the scheduler alone")
        ->excludes(validation, histogram, dump, display);
    app.add_flag("--statistics", chosen.lanes.time_steps,
                 "Print the time in each step, and the peak memory");
    std::vector<std::string> variants;
    variants.reserve(memory::all_variants.size());
    for (const auto each : memory::all_variants) variants.emplace_back(memory::name(each));
    app.add_option("--memory", typed.memory, "How the bytes travel")
        ->check(CLI::IsMember(variants));
    auto* scope =
        app.add_option("--managed", typed.managed, "How much of the data --memory applies to")
            ->check(CLI::IsMember({"conditions", "hits", "all"}));
    app.add_option("--managedOnly", typed.managed_only, "Instead, only these modules' data")
        ->type_name("A,B")
        ->default_str("")
        ->delimiter(',')
        ->check(CLI::IsMember(part_names))
        ->excludes(scope);
}

void settle(const CLI::App& app, const flags& typed, options& chosen) {
    chosen.data = typed.data;
    if (chosen.thread_count == 0) chosen.thread_count = oneapi::tbb::info::default_concurrency();
    chosen.stream_count = typed.streams > 0 ? typed.streams : chosen.thread_count;
    chosen.batch_size =
        typed.batch_size > 0 ? typed.batch_size : backend::default_batch_size(chosen.stream_count);
    chosen.is_batch_size_given = typed.batch_size > 0;
    if (!typed.shrink.empty()) {
        chosen.shrink = workload::parse_shrinkage(typed.shrink);
    } else if (typed.streams == 0 && typed.batch_size == 0) {
        chosen.shrink = std::nullopt;
    }
    if (typed.max_events >= 0) chosen.max_events = typed.max_events;
    if (typed.minutes >= 0) chosen.minutes = typed.minutes;
    if (chosen.max_events && chosen.minutes) {
        throw std::invalid_argument("give --maxEvents or --runForMinutes, but not both");
    }
    const auto path_of = [&](const std::string& flag, const std::string& name, const char* kind) {
        if (app.count(flag) == 0) return std::optional<std::filesystem::path>();
        if (name.empty()) throw std::invalid_argument(flag + " needs the name of a " + kind);
        return std::optional<std::filesystem::path>(name);
    };
    chosen.dump = path_of("--dump", typed.dump, "folder");
    chosen.display = path_of("--display", typed.display, "file");

    lane_settings& lanes = chosen.lanes;
    // Asking for part of the data to be managed, and naming no variant, means the plain one.
    const bool scope_only =
        app.count("--managed") + app.count("--managedOnly") > 0 && app.count("--memory") == 0;
    lanes.variant = scope_only ? memory::variant::managed : memory::parse_variant(typed.memory);
    if (typed.managed != "all") lanes.parts = parts_up_to(part_names.at(typed.managed));
    if (!typed.managed_only.empty()) lanes.parts.clear();
    for (const std::string& name : typed.managed_only) lanes.parts.insert(part_names.at(name));
    const bool needs_hits = chosen.dump || chosen.histogram || chosen.display;
    lanes.transfer = needs_hits                            ? transfer_level::everything
                     : typed.transfer || chosen.validation ? transfer_level::tracks_and_vertices
                                                           : transfer_level::nothing;
}

}  // namespace

std::variant<options, int> parse_options(int argc, const char* const* argv) {
    CLI::App app("Reconstructs CMS pixel events, from raw data to tracks and vertices.");
    flags typed;
    options chosen;
    declare_flags(app, typed, chosen);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    settle(app, typed, chosen);
    return chosen;
}

}  // namespace pixeltrack
