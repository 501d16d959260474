#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "report/html/parts.hpp"

extern "C" const char comparison_html[];

namespace report {
namespace {

struct column {
    const char* title;
    const char* style;  // of its bars. Columns of one unit share a scale, so that bars compare
    const char* unit;
    std::function<std::optional<double>(const run&)> value;
};

auto figure(observed_counts::count observed_counts::*which) {
    return [=](const run& row) -> std::optional<double> { return row.observed().*which; };
}

std::vector<column> columns_for(std::span<const run> runs) {
    using seen = observed_counts;
    std::vector<column> columns = {{"Time", "kernel", "seconds", &run::seconds},
                                   {"To the GPU", "to-gpu", "bytes", figure(&seen::h2d_bytes)},
                                   {"To the host", "to-host", "bytes", figure(&seen::d2h_bytes)},
                                   {"Transfers", "range", "transfers", figure(&seen::transfers)},
                                   {"CPU faults", "fault", "faults", figure(&seen::cpu_faults)},
                                   {"GPU faults", "fault", "faults", figure(&seen::gpu_faults)}};
    const std::vector<column> if_any = {
        {"GPU to GPU", "to-gpu", "bytes", figure(&seen::d2d_bytes)},
        {"Remote", "range", "bytes", figure(&seen::remote_bytes)},
        {"Thrashing", "fault", "events", figure(&seen::thrashing)},
        {"Throttling", "fault", "events", figure(&seen::throttling)},
        {"Remote maps", "range", "events", figure(&seen::remote_maps)}};
    for (const column& each : if_any) {
        if (std::ranges::any_of(runs, [&](const run& row) { return each.value(row) > 0; }))
            columns.push_back(each);
    }
    return columns;
}

page::fields bar_cell(const column& shown, const run& row, double largest) {
    const std::optional<double> value = shown.value(row);
    if (!value) return {};
    const std::string_view unit = shown.unit;
    page::fields cell = {
        {"value", unit == "seconds" ? time_text(*value)
                  : unit == "bytes" ? format_bytes(*value)
                                    : with_commas(*value)},
        {"style", shown.style},
        {"percent", *value > 0 ? std::max(std::rint(100 * *value / largest), 1.0) : 0}};
    if (const auto& range = row.printed.spread; range && unit == "seconds") {
        cell.insert(cell.end(), {{"least", time_text(range->least_seconds)},
                                 {"most", time_text(range->most_seconds)},
                                 {"trials", range->trials}});
    }
    return cell;
}

page::markup verdict_on(std::span<const run> runs) {
    std::vector<const run*> timed;
    for (const run& each : runs) {
        if (each.status == status::ok && each.seconds() > 0) timed.push_back(&each);
    }
    const auto has_other_size = [&](const run* each) {
        return each->printed.size != timed.front()->printed.size;
    };
    if (timed.size() < 2 || std::ranges::any_of(timed, has_other_size)) return {};
    const auto seconds = [](const run* each) { return each->seconds().value_or(0); };
    std::ranges::stable_sort(timed, {}, seconds);
    const run& best = *timed.front();
    const run& worst = *timed.back();
    // Within a fiftieth, or with ranges that overlap, there is no telling two runs apart.
    const auto tie = [&](const run& quicker, const run& slower) {
        const auto& first = quicker.printed.spread;
        const auto& second = slower.printed.spread;
        return (first && second && second->least_seconds <= first->most_seconds) ||
               seconds(&slower) < 1.02 * seconds(&quicker);
    };
    if (tie(best, worst)) return {"All take about the same time."};
    std::vector<std::string> winners;
    std::vector<std::string> losers;
    for (const run* each : timed) {
        if (tie(best, *each)) {
            winners.push_back(each->task.variant);
        } else if (seconds(&worst) < 1.02 * seconds(each)) {
            losers.push_back(each->task.variant);
        }
    }
    const double ratio = seconds(&worst) / seconds(&best);
    return {fmt::format("{} {} quickest{}; {} {} {:.{}f} times as long.", as_code(winners).source,
                        winners.size() == 1 ? "is" : "are",
                        best.task.is_simulated() ? " in the model" : "", as_code(losers).source,
                        losers.size() == 1 ? "takes" : "take", ratio, ratio < 2 ? 2 : 1)};
}

}  // namespace

page::markup comparison_of(std::span<const run> runs) {
    const std::vector<column> columns = columns_for(runs);
    std::map<std::string, double> largest;
    std::vector<std::string> titles;
    for (const column& each : columns) {
        titles.emplace_back(each.title);
        for (const run& row : runs)
            largest[each.unit] = std::max(largest[each.unit], each.value(row).value_or(0));
    }

    std::vector<page::fields> rows;
    std::set<std::string> notes;
    group members;
    for (const run& row : runs) {
        std::vector<page::fields> cells;
        cells.reserve(columns.size());
        for (const column& each : columns) cells.push_back(bar_cell(each, row, largest[each.unit]));
        rows.push_back({{"variant", cut(row.task.variant)},
                        {"has_failed", row.status == status::failed},
                        {"failure", cut(row.failure, 300)},
                        {"cells", cells}});
        if (!row.remarks.empty()) notes.insert(cut(row.remarks, 400));
        for (const std::string& each : notes_on_counts(row)) notes.insert(cut(each, 400));
        members.push_back(&row);
    }
    return page::render(comparison_html,
                        {{"titles", titles},
                         {"column_count", columns.size()},
                         {"rows", rows},
                         {"sizes", cut(note_on_sizes(members), 1000)},
                         {"verdict", verdict_on(runs)},
                         {"differ", std::ranges::count(runs, status::differs, &run::status) != 0},
                         {"notes", std::vector(notes.begin(), notes.end())}});
}

}  // namespace report
