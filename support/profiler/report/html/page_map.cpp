#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "report/html/parts.hpp"

extern "C" const char page_map_html[];

namespace report {
namespace {

constexpr std::size_t most_bands = 10;
constexpr int gap_height = 8;

struct look {
    const char* style;
    const char* meaning;
};

// In the order of `residence`. Each differs from the others in lightness or pattern, too.
constexpr std::array<look, 9> looks = {{{"", ""},
                                        {"untouched", "no pages yet"},
                                        {"on-host", "on the host"},
                                        {"on-gpu", "on the GPU"},
                                        {"on-other", "on another GPU"},
                                        {"duplicated", "duplicated"},
                                        {"mapped", "on the host, mapped for the GPU"},
                                        {"copying", "being copied"},
                                        {"bouncing", "going back and forth"}}};

// A 4-byte flag and a grid can matter equally, so heights follow sizes only loosely.
int height_for(std::uint64_t size_bytes, std::uint64_t largest_bytes) {
    return 30 + static_cast<int>(54 * std::sqrt(1.0 * size_bytes / largest_bytes));
}

using areas = std::map<residence, std::vector<page::box>>;

// One array: address downwards, and time to the right, up to `end_time`.
areas band_of(const std::vector<slice>& slices, std::uint64_t size_bytes, double top, int height,
              double end_time) {
    areas found;
    const double least_height = std::min(3.0, 0.5 * height / slices.size());
    const double shared_height = height - least_height * slices.size();
    for (const auto& [bytes, columns] : slices) {
        const double bottom =
            top + least_height + shared_height * (bytes[1] - bytes[0]) / size_bytes;
        const double unit = end_time / columns.size();
        for (std::size_t start = 0, end = 0; start < columns.size(); start = end) {
            while (end < columns.size() && columns[end] == columns[start]) ++end;
            found[columns[start]].push_back({{start * unit, top}, {end * unit, bottom}});
        }
        top = bottom;
    }
    found.erase(residence::unallocated);
    return found;
}

}  // namespace

page::markup key_to(const std::set<residence>& used) {
    page::chart blank(page::axis{});
    for (const residence each : used) {
        const auto [style, meaning] = looks.at(static_cast<std::size_t>(each));
        blank.explain(style, meaning);
    }
    return blank.key();
}

page_map page_map_of(const history& past, const std::vector<account>& accounts,
                     const detail& fineness) {
    // Without every migration, pages would be drawn where they were not.
    if (!past.sees_migrations_to(trace::cpu) || !past.sees_migrations_to(0)) return {};
    std::map<std::size_t, std::vector<const event*>> events_of;
    std::size_t array_count = 0;
    std::uint64_t largest_bytes = 0;
    for (const account& each : accounts) {
        const std::uint64_t size_bytes = past.arrays[each.array].size_bytes;
        if (size_bytes == 0 || array_count++ >= most_bands) continue;
        events_of[each.array] = {};
        largest_bytes = std::max(largest_bytes, size_bytes);
    }
    for (const event& each : past.events) {
        if (!each.extents.empty() && events_of.contains(each.array))
            events_of[each.array].push_back(&each);
    }
    if (events_of.empty()) return {};

    page::chart map(time_axis(past, fineness));
    const double end_time = time_on_axis(past, fineness).end;
    std::set<residence> used;
    for (const auto& [index, events] : events_of) {
        const array& memory = past.arrays[index];
        const int height = height_for(memory.size_bytes, largest_bytes);
        const double top =
            map.add_row(cut(memory.name, 40), format_bytes(memory.size_bytes), height + gap_height);
        const std::vector<slice> slices =
            slices_of(past, memory, events, fineness.most_rows, fineness.column_count);
        for (const auto& [where, boxes] :
             band_of(slices, memory.size_bytes, top, height, end_time)) {
            const auto [style, meaning] = looks.at(static_cast<std::size_t>(where));
            map.boxes(std::string("band ") + style, boxes, meaning);
            used.insert(where);
        }
    }
    const page::fields given = {
        {"chart", map.figure("Page map: where each part of each array lives, against time")},
        {"is_cut", array_count > most_bands},
        {"shown", most_bands},
        {"count", with_commas(array_count)}};
    return {page::render(page_map_html, given), used};
}

}  // namespace report
