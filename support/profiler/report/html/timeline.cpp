#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/html/parts.hpp"

namespace report {
namespace {

constexpr int lane_height = 22;
constexpr int mark_height = 17;
constexpr int most_parts = 25;  // of a merged lane, each of which gives its sums
constexpr std::size_t most_streams = 4;

struct lane {
    int order = 0;
    std::string name = {};
    std::string style = {};

    auto operator<=>(const lane&) const = default;
};

// `streams` numbers those that get a lane of their own. A lane with no name is not drawn.
lane lane_of(const event& shown, const std::map<std::uint32_t, int>& streams) {
    const bool is_for_host = shown.to == trace::cpu;
    const std::string side = is_for_host ? "host" : "GPU";
    const std::string style = is_for_host ? "to-host" : "to-gpu";
    if (shown.kind == event_kind::range) return {0, "NVTX ranges", "range"};
    if (shown.kind == event_kind::kernel) {
        return {
            1,
            streams.empty() ? "Kernels" : fmt::format("Kernels, stream {}", streams.at(shown.lane)),
            "kernel"};
    }
    if (shown.kind == event_kind::faults)
        return {is_for_host ? 7 : 4, is_for_host ? "CPU faults" : "GPU faults", "fault"};
    if (shown.kind == event_kind::driver) return {8, shown.name, "fault"};
    if (!shown.is_transfer()) return {};
    const bool is_copy = shown.kind == event_kind::copy;
    return {(is_for_host ? 5 : 2) + (is_copy ? 0 : 1),
            (is_copy ? "Copies to " : "Migrations to ") + side, style};
}

// "x, 8.0 MiB" in two pieces, so that a narrow mark can show the first alone.
std::vector<std::string> words_of(const std::string& title) {
    const std::size_t split = std::min({title.find(", "), title.find(" on "), title.size()});
    if (split == title.size()) return {title};
    return {title.substr(0, split), title.substr(split)};
}

// `events` are in order of time, so that a range is drawn over the one that holds it.
void draw_named(page::chart& plot, const history& past, const std::vector<const event*>& events,
                const std::string& style, const page::scale& x_of, const source_listing& source) {
    constexpr int least_named_pixels = 16;
    constexpr int name_pixels = 200;
    const auto has_length = [](const event* each) { return each->end_ns > each->start_ns; };
    for (auto at = events.begin(); at != events.end(); ++at) {
        const event* each = *at;
        const std::string title = cut(title_of(past, *each));
        page::choice mark = {
            .from = x_of(std::clamp(each->start_ns, past.start_ns, past.end_ns)),
            .to = x_of(std::clamp(each->end_ns, past.start_ns, past.end_ns)),
            .tip = title + ", " + time_text(1e-9 * (each->end_ns - each->start_ns)),
            .more = source.link_to(past.places[each->place])};
        // A name that the next mark would half cover is left out.
        const auto later = std::find_if(at + 1, events.end(), has_length);
        const double next = later != events.end() ? x_of((*later)->start_ns) : mark.to;
        const bool is_clear =
            next >= std::min(mark.to, mark.from + name_pixels * plot.pixel_width());
        if (is_clear && mark.to - mark.from >= least_named_pixels * plot.pixel_width())
            mark.words = words_of(title);
        plot.offer("single " + style, mark);
    }
}

// "12 faults", or "3 transfers, 1.5 MiB".
std::string sum_text(const std::vector<const event*>& events) {
    std::uint64_t count = 0;
    std::uint64_t size_bytes = 0;
    for (const event* each : events) {
        count += each->count;
        size_bytes += each->size_bytes;
    }
    const event& first = *events.front();
    if (first.is_transfer()) return counted(count, "transfer") + ", " + format_bytes(size_bytes);
    if (first.kind == event_kind::faults) return counted(count, "fault");
    if (first.kind == event_kind::kernel) return counted(events.size(), "launch", "launches");
    return counted(events.size(), first.kind == event_kind::range ? "range" : "event");
}

// Marks that have merged are chosen by the part of the run in which they start.
void offer_parts(page::chart& plot, const history& past, const std::vector<const event*>& events,
                 double end_time, int part_count) {
    const page::scale part_of = past.time_scale(0, part_count);
    std::map<int, std::vector<const event*>> parts;
    for (const event* each : events) {
        const double part = std::clamp<double>(part_of(each->start_ns), 0, part_count - 1);
        parts[static_cast<int>(part)].push_back(each);
    }
    const double width = end_time / part_count;
    const double seconds = 1e-9 * (past.end_ns - past.start_ns) / part_count;
    for (const auto& [part, members] : parts) {
        plot.offer("", {part * width, (part + 1) * width,
                        fmt::format("{}, between {} and {}", sum_text(members),
                                    time_text(part * seconds), time_text((part + 1) * seconds))});
    }
}

void draw_merged(page::chart& plot, const history& past, const std::vector<const event*>& events,
                 const std::string& style, double top, double end_time, int column_count) {
    const page::scale column_of = past.time_scale(0, column_count);
    const auto column = [&](std::uint64_t time_ns) {
        return static_cast<int>(std::clamp<double>(column_of(time_ns), 0, column_count - 1));
    };
    std::vector<int> steps(column_count + 1);  // how the number of running events changes
    for (const event* each : events) {
        ++steps[column(each->start_ns)];
        --steps[column(each->end_ns) + 1];
    }
    const double unit = end_time / column_count;
    std::vector<page::box> boxes;
    for (int at = 0, running = 0, start = 0; at <= column_count; running += steps[at++]) {
        if (running == 0) start = at;
        if (running == 0 || running + steps[at] != 0) continue;
        boxes.push_back({{start * unit, top}, {at * unit, top + mark_height}});
    }
    plot.boxes(style, boxes);
}

double axis_length_ns(const history& past, const detail& fineness) {
    return std::max<std::uint64_t>({past.end_ns - past.start_ns, fineness.axis_ns, 1});
}

}  // namespace

page::axis time_axis(const history& past, const detail& fineness) {
    const double length_ns = axis_length_ns(past, fineness);
    const auto [unit_ns, unit] = length_ns < 2e6   ? std::pair(1e3, "µs")
                                 : length_ns < 2e9 ? std::pair(1e6, "ms")
                                                   : std::pair(1e9, "s");
    const char* kind = past.header.source == trace::origin::simulated ? "Modelled" : "Measured";
    const std::string card = past.header.card.empty() ? "" : " on " + cut(past.header.card);
    return {fmt::format("{} time{}, {}", kind, card, unit), 0, length_ns / unit_ns,
            plot_width_pixels, 10};
}

page::scale time_on_axis(const history& past, const detail& fineness) {
    const double share = (past.end_ns - past.start_ns) / axis_length_ns(past, fineness);
    return past.time_scale(0, share * time_axis(past, fineness).high);
}

page::markup timeline_of(const history& past, const detail& fineness,
                         const source_listing& source) {
    std::map<std::uint32_t, int> streams;
    for (const event& each : past.events) {
        if (each.is_shown && each.kind == event_kind::kernel)
            streams.try_emplace(each.lane, streams.size() + 1);
    }
    if (streams.size() == 1 || streams.size() > most_streams) streams.clear();

    std::map<lane, std::vector<const event*>> lanes;
    for (const event& each : past.events) {
        if (each.is_shown) lanes[lane_of(each, streams)].push_back(&each);
    }
    lanes.erase(lane{});
    if (lanes.empty()) return {};

    page::chart plot(time_axis(past, fineness));
    const page::scale x_of = time_on_axis(past, fineness);
    for (auto& [each, events] : lanes) {
        const double top = plot.add_row(each.name, "", lane_height);
        std::ranges::stable_sort(
            events, {}, [](const event* one) { return std::pair(one->start_ns, ~one->end_ns); });
        if (std::ssize(events) <= fineness.most_marks) {
            draw_named(plot, past, events, each.style, x_of, source);
        } else {
            draw_merged(plot, past, events, "lane " + each.style, top, x_of.end,
                        fineness.column_count);
            offer_parts(plot, past, events, x_of.end,
                        std::clamp(fineness.most_marks, 1, most_parts));
        }
    }
    return plot.figure("Timeline of kernels, copies, migrations and faults");
}

}  // namespace report
