// Fills in what no single record says, and all the events together do.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "report/analysis/history.hpp"

namespace report {
namespace {

bool is_migration(const event& each) {
    return each.kind == event_kind::paging && each.is_transfer();
}

// A GPU's fault lasts until its pages have come, and that time is the migrations'.
void measure_costs(history& past) {
    std::multimap<std::uint64_t, const event*> by_start;
    for (event& each : past.events) {
        if (!is_migration(each)) continue;
        each.cost_ns = each.end_ns - each.start_ns;
        by_start.emplace(each.start_ns, &each);
    }
    for (event& each : past.events) {
        if (each.kind != event_kind::faults) continue;
        each.cost_ns = each.end_ns - each.start_ns;
        const auto end = by_start.lower_bound(each.end_ns);
        for (auto at = by_start.lower_bound(each.start_ns); at != end; ++at)
            each.cost_ns -=
                std::min(each.cost_ns, std::min(at->second->end_ns, each.end_ns) - at->first);
    }
}

// A page that moves twice in one sum has one extent, so there the padding cannot be told.
void find_padding(history& past) {
    std::set<std::tuple<std::size_t, std::size_t, int>> departures;
    for (const event& each : past.events) {
        if (is_migration(each)) departures.emplace(each.burst, each.array, each.from);
    }
    for (event& each : past.events) {
        if (!is_migration(each) || each.array == 0 ||
            departures.contains({each.burst, each.array, each.to})) {
            continue;
        }
        each.padding_bytes = each.size_bytes;
        for (const auto& [first, end] : each.extents)
            each.padding_bytes -= std::min(each.padding_bytes, end - first);
    }
}

// If a line has faulted on just one array, any other that it moved came along with that one.
void guess_culprits(history& past) {
    std::map<std::pair<std::size_t, std::size_t>, std::set<std::size_t>> faulted;
    for (const event& each : past.events) {
        if (each.kind == event_kind::faults) faulted[{each.burst, each.place}].insert(each.array);
    }
    for (event& each : past.events) {
        if (!is_migration(each) || each.cause != trace::paging_cause::fault || each.place == 0)
            continue;
        const std::set<std::size_t>& suspects = faulted[{each.burst, each.place}];
        if (suspects.size() == 1 && !suspects.contains(each.array))
            each.culprit = *suspects.begin();
    }
}

void find_end_of_cold_start(history& past) {
    const std::uint64_t clock_ns = past.totals.clock_start_ns.value_or(0);
    std::set<std::string> launched;
    for (const event& each : past.events) {
        if (each.kind != event_kind::kernel || !each.is_shown) continue;
        past.has_warm_up = each.start_ns < clock_ns;
        if (!past.has_warm_up && launched.insert(each.name).second) continue;
        past.warm_ns = past.has_warm_up ? clock_ns : each.start_ns;
        return;
    }
}

}  // namespace

void infer_the_rest(history& past) {
    if (past.header.source == trace::origin::measured) {
        measure_costs(past);
    } else {
        const auto pages = [](const event& each) {
            return each.kind == event_kind::faults || is_migration(each);
        };
        const auto has_cost = [&](const event& each) { return pages(each) && each.cost_ns != 0; };
        past.has_costs =
            std::ranges::any_of(past.events, has_cost) || std::ranges::none_of(past.events, pages);
        if (!past.has_costs) guess_culprits(past);
    }
    find_padding(past);
    find_end_of_cold_start(past);
}

}  // namespace report
