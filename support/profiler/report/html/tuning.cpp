#include <algorithm>
#include <cmath>

#include "report/html/parts.hpp"

extern "C" const char tuning_html[], side_by_side_html[];

namespace report {
namespace {

constexpr std::size_t most_changes = 50;

// What a terminal has in backquotes is shown as code.
page::markup prose_of(const std::string& text) {
    std::string html = page::escaped(cut(text, 2000));
    for (std::size_t open = html.find('`'); open != html.npos; open = html.find('`', open)) {
        const std::size_t close = html.find('`', open + 1);
        if (close == html.npos) break;
        html.replace(close, 1, "</code>").replace(open, 1, "<code>");
    }
    return {html};
}

// "Saves 1.20 ms and 8.0 MiB." A hint may also trade the one for the other.
std::string gain_of(const change& made) {
    std::string saved;
    std::string added;
    const auto note = [&](double amount, const std::string& text) {
        std::string& list = amount > 0 ? saved : added;
        if (amount != 0) list += (list.empty() ? "" : " and ") + text;
    };
    note(made.saved_seconds, time_text(std::fabs(made.saved_seconds)));
    note(made.saved_bytes, format_bytes(std::abs(made.saved_bytes)));
    if (saved.empty()) return added.empty() ? "" : "Adds " + added + ".";
    return "Saves " + saved + (added.empty() ? "" : ", but adds " + added) + ".";
}

std::vector<page::fields> traffic_of(const tuning& advice, std::span<const shown_run> runs) {
    std::vector<std::pair<std::string, std::uint64_t>> bars;
    for (const shown_run& each : runs) {
        const trace::summary& sums = each.past.totals;
        bars.emplace_back(each.variant,
                          sums.total.h2d_bytes + sums.total.d2h_bytes + sums.remote_bytes);
    }
    if (advice.least_bytes)
        bars.emplace_back("the least that its data flow allows", *advice.least_bytes);

    std::uint64_t largest_bytes = 1;
    for (const auto& [name, bytes] : bars) largest_bytes = std::max(largest_bytes, bytes);
    std::vector<page::fields> rows;
    rows.reserve(bars.size());
    for (const auto& [name, bytes] : bars) {
        rows.push_back({{"name", cut(name)},
                        {"size", format_bytes(bytes)},
                        {"style", rows.size() < runs.size() ? "to-gpu" : "range"},
                        {"percent", std::ceil(100.0 * bytes / largest_bytes)}});
    }
    return rows;
}

}  // namespace

page::markup tuning_of(const tuning& advice, std::span<const shown_run> runs) {
    const source_listing no_source;
    const source_listing& as_written = runs.empty() ? no_source : runs.front().source;
    std::vector<page::fields> changes(std::min(advice.changes.size(), most_changes));
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const change& each = advice.changes[i];
        changes[i] = {{"line", as_written.link_to(each.file, each.line)},
                      {"title", prose_of(each.title)},
                      {"gain", gain_of(each)},
                      {"call", cut(each.call, 2000)},
                      {"reason", prose_of(each.reason)}};
    }
    const std::size_t other_count = advice.changes.size() - changes.size();

    std::vector<page::markup> remarks(advice.remarks.size());
    std::ranges::transform(advice.remarks, remarks.begin(), prose_of);

    const auto is_remote = [](const shown_run& each) { return each.past.totals.remote_bytes != 0; };
    return page::render(tuning_html,
                        {{"changes", changes},
                         {"others", other_count == 0 ? "" : counted(other_count, "smaller change")},
                         {"conclusion", prose_of(advice.conclusion)},
                         {"remarks", remarks},
                         {"traffic", traffic_of(advice, runs)},
                         {"has_remote", std::ranges::any_of(runs, is_remote)}});
}

page::markup side_by_side(std::span<const shown_run> runs, std::size_t most_bytes) {
    // Two charts share the page's width.
    detail fineness = {.column_count = plot_width_pixels / 2};
    for (const shown_run& each : runs)
        fineness.axis_ns = std::max(fineness.axis_ns, each.past.end_ns - each.past.start_ns);

    for (; fineness.is_legible(); fineness = fineness.coarser()) {
        std::vector<page::fields> sides;
        std::set<residence> used;
        for (const shown_run& each : runs) {
            const page_map map = page_map_of(each.past, each.accounts, fineness);
            used.insert(map.used.begin(), map.used.end());
            sides.push_back({{"variant", cut(each.variant)},
                             {"page_map", map.chart},
                             {"timeline", timeline_of(each.past, fineness, each.source)}});
        }
        page::markup charts =
            page::render(side_by_side_html,
                         {{"key", key_to(used)}, {"has_maps", !used.empty()}, {"sides", sides}});
        if (charts.source.size() <= most_bytes) return charts;
    }
    return {};
}

}  // namespace report
