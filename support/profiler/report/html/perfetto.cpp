#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/html/parts.hpp"
#include "system/files.hpp"
#include "trace/codec.hpp"
#include "trace/schema.hpp"

namespace report {
namespace {

using trace::json_string;

// Empty for an event that is not drawn.
std::string track_of(const event& shown) {
    switch (shown.kind) {
        case event_kind::kernel:
        case event_kind::copy:
        case event_kind::fill:
            return fmt::format("Stream {}", shown.lane);
        case event_kind::range:
            return fmt::format("NVTX, thread {}", shown.lane);
        case event_kind::faults:
            return "Faults on " + processor_name(shown.to);
        case event_kind::driver:
            return shown.name;
        case event_kind::paging:
            return shown.is_transfer() ? "Migrations to " + processor_name(shown.to) : "";
        default:
            return "";
    }
}

std::string arguments_of(const history& past, const event& shown) {
    std::string json;
    const auto add = [&](const char* name, const std::string& value) {
        json += fmt::format("{}\"{}\":{}", json.empty() ? "" : ",", name, value);
    };
    if (shown.place != 0) add("line", json_string(past.places[shown.place].label()));
    if (shown.array != 0) add("array", json_string(past.arrays[shown.array].name));
    if (shown.size_bytes != 0) add("bytes", std::to_string(shown.size_bytes));
    if (shown.is_transfer()) add("to", json_string(processor_name(shown.to)));
    if (shown.kind == event_kind::paging) add("cause", json_string(trace::name_of(shown.cause)));
    if (shown.kind == event_kind::faults) add("faults", std::to_string(shown.count));
    return json;
}

// Perfetto refuses slices that overlap on one row without nesting, so a track has as many rows as
// it needs.
struct row {
    int id = 0;
    std::uint64_t busy_until_ns = 0;
};

}  // namespace

void write_perfetto(const history& past, const std::filesystem::path& file) {
    std::vector<const event*> events;
    for (const event& each : past.events) {
        if (!track_of(each).empty()) events.push_back(&each);
    }
    std::ranges::stable_sort(events, {}, &event::start_ns);

    os::output_file out(file);
    const bool is_simulated = past.header.source == trace::origin::simulated;
    out.write(R"({"displayTimeUnit":"ns","otherData":{"format_version":1},"traceEvents":[)"
              "\n");
    out.write(fmt::format(R"({{"ph":"M","name":"process_name","pid":1,"args":{{"name":{}}}}})",
                          json_string(past.header.platform +
                                      (is_simulated ? " (modelled times)" : " (measured times)"))));

    std::map<std::string, std::vector<row>> tracks;
    int row_count = 0;
    for (const event* each : events) {
        const std::string track = track_of(*each);
        std::vector<row>& rows = tracks[track];
        auto free = std::ranges::find_if(
            rows, [&](const row& one) { return one.busy_until_ns <= each->start_ns; });
        if (free == rows.end()) {
            free = rows.insert(free, {++row_count});
            out.write(fmt::format(
                ",\n"
                R"({{"ph":"M","name":"thread_name","pid":1,"tid":{},"args":{{"name":"{}"}}}})",
                free->id, track));
        }
        free->busy_until_ns = each->end_ns;
        out.write(fmt::format(
            ",\n"
            R"({{"ph":"X","name":{},"pid":1,"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{{}}}}})",
            json_string(title_of(past, *each)), free->id, 1e-3 * each->start_ns,
            1e-3 * (each->end_ns - each->start_ns), arguments_of(past, *each)));
    }
    out.write("\n]}\n");
    out.commit();
}

}  // namespace report
