#include "pixeltrack/app/options.hpp"

#include <oneapi/tbb/info.h>

#include <map>
#include <stdexcept>

#include "cli/command_line.hpp"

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
struct typed_flags {
    std::string data = builtin_data();
    int streams = 0;
    int batch_size = 0;
    std::int64_t max_events = -1;
    double minutes = -1;
    std::size_t file_events = 0;
    bool transfer = false;
    std::string memory = "explicit";
    std::string managed = "all";
    std::vector<std::string> managed_only;
    std::string dump;
    std::string display;
};

cli::store into(std::string& text) {
    return [&text](const std::string& typed) { text = typed; };
}

void declare_flags(cli::command_line& line, typed_flags& typed, options& chosen) {
    constexpr double many = 1e15;
    line.add({"--data", "Folder with the nine data files", "DIR", "the generated set"},
             into(typed.data));
    line.add_number({"--numberOfThreads", "Host threads; 0 is one a core"}, chosen.thread_count, 0,
                    1024);
    line.add_number({"--numberOfStreams", "Batches in flight; 0 is one a thread"}, typed.streams, 0,
                    1024);
    line.add_number({.name = "--batchSize",
                     .help = "Events in a batch; fewer in a short job",
                     .usual = "32 on a GPU, else 1"},
                    typed.batch_size, 1, 1024);
    line.add({"--shrink",
              "Divide the events in flight by this; auto halves them until they fit the GPU, "
              "and is the default unless the streams or the batch size are given",
              "N|auto"},
             [&](const std::string& text) { chosen.shrink = workload::parse_shrinkage(text); });
    line.add_number({"--warmupEvents", "Events to run before the clock starts"},
                    chosen.warmup_events, 0, many);
    line.add_number(
        {"--maxEvents", "Events to run, repeating the file if need be; -1 is each event once"},
        typed.max_events, -1, many);
    line.add_number({"--runForMinutes", "Repeat the file for this long instead"}, typed.minutes, -1,
                    1e6);
    line.add_number(
        {.name = "--fileEvents", .help = "Use only the file's first events", .usual = "all"},
        typed.file_events, 1, many);
    line.add_switch({"--transfer", "Bring tracks and vertices back to the host"}, typed.transfer);
    line.add_switch({"--validation", "Compare with the data set's counts; implies --transfer"},
                    chosen.validation);
    line.add_switch({"--histogram", "Write histograms.csv here; transfers everything"},
                    chosen.histogram);
    line.add({"--dump", "Write CSV tables there; transfers everything", "DIR"}, into(typed.dump));
    line.add({"--display", "Draw the first event as SVG; transfers everything", "[FILE]",
              "display.svg", cli::takes::optional_value},
             into(typed.display));
    line.add_switch({.name = "--empty",
                     .help = "Run no modules, to time the scheduler alone",
                     .excludes = {"--validation", "--histogram", "--dump", "--display"}},
                    chosen.empty);
    line.add_switch({"--statistics", "Print the time in each step, and the peak memory"},
                    chosen.lanes.time_steps);

    std::vector<std::string> variants;
    variants.reserve(memory::all_variants.size());
    for (const auto each : memory::all_variants) variants.emplace_back(memory::name(each));
    line.add_choice({.name = "--memory", .help = "How the bytes travel", .usual = typed.memory},
                    variants, into(typed.memory));
    line.add_choice({.name = "--managed",
                     .help = "How much of the data --memory applies to",
                     .usual = typed.managed},
                    {"conditions", "hits", "all"}, into(typed.managed));
    std::vector<std::string> parts;
    parts.reserve(part_names.size());
    for (const auto& each : part_names) parts.push_back(each.first);
    line.add_choice({.name = "--managedOnly",
                     .help = "Instead, only these modules' data, joined by commas",
                     .values = cli::takes::list,
                     .excludes = {"--managed"}},
                    parts, [&](const std::string& name) { typed.managed_only.push_back(name); });
}

void settle(const cli::command_line& line, const typed_flags& typed, options& chosen) {
    chosen.data = typed.data;
    if (chosen.thread_count == 0) chosen.thread_count = oneapi::tbb::info::default_concurrency();
    chosen.stream_count = typed.streams > 0 ? typed.streams : chosen.thread_count;
    chosen.batch_size =
        typed.batch_size > 0 ? typed.batch_size : backend::default_batch_size(chosen.stream_count);
    chosen.is_batch_size_given = typed.batch_size > 0;
    if (!line.was_given("--shrink") && typed.streams == 0 && typed.batch_size == 0) {
        chosen.shrink = std::nullopt;
    }
    if (typed.max_events >= 0) chosen.max_events = typed.max_events;
    if (typed.file_events > 0) chosen.file_events = typed.file_events;
    if (typed.minutes >= 0) chosen.minutes = typed.minutes;
    if (chosen.max_events && chosen.minutes) {
        throw std::invalid_argument("give --maxEvents or --runForMinutes, but not both");
    }
    const auto path_of = [&](const std::string& flag, const std::string& name, const char* kind) {
        if (!line.was_given(flag)) return std::optional<std::filesystem::path>();
        if (name.empty()) throw std::invalid_argument(flag + " needs the name of a " + kind);
        return std::optional<std::filesystem::path>(name);
    };
    chosen.dump = path_of("--dump", typed.dump, "folder");
    chosen.display = path_of("--display", typed.display, "file");

    lane_settings& lanes = chosen.lanes;
    // Asking for part of the data to be managed, and naming no variant, means the plain one.
    const bool scope_only = (line.was_given("--managed") || line.was_given("--managedOnly")) &&
                            !line.was_given("--memory");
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

options parse_options(int argc, const char* const* argv) {
    cli::command_line line("Reconstructs CMS pixel events, from raw data to tracks and vertices.");
    typed_flags typed;
    options chosen;
    declare_flags(line, typed, chosen);
    line.parse(argc, argv);
    settle(line, typed, chosen);
    return chosen;
}

}  // namespace pixeltrack
