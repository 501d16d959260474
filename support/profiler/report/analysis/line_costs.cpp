#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "report/analysis/ledger.hpp"

namespace report {
namespace {

using stretches = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

// A fault lasts while its pages move, and that time must count once.
double seconds_covered(stretches all) {
    std::ranges::sort(all);
    std::uint64_t total_ns = 0;
    std::uint64_t reached_ns = 0;
    for (const auto& [start_ns, end_ns] : all) {
        if (end_ns <= reached_ns) continue;
        total_ns += end_ns - std::max(start_ns, reached_ns);
        reached_ns = end_ns;
    }
    return 1e-9 * total_ns;
}

}  // namespace

std::vector<line_cost> line_costs_of(const history& past) {
    using enum event_kind;
    std::map<std::size_t, line_cost> by_place;
    std::map<std::size_t, stretches> busy;
    std::set<std::pair<std::size_t, std::size_t>> calls;  // by burst and place
    for (const event& each : past.events) {
        if (each.kind == kernel || each.kind == copy || each.kind == fill)
            calls.emplace(each.burst, each.place);
    }
    for (const event& each : past.events) {
        if (!each.is_shown || each.place == 0) continue;
        const bool takes_time = each.kind == kernel || each.kind == copy || each.kind == fill ||
                                each.kind == paging || each.kind == faults;
        const bool is_remote = each.kind == usage && each.count != 0;
        if (!takes_time && !is_remote) continue;

        line_cost& cost = by_place[each.place];
        cost.place = each.place;
        // A simulated sum runs from its first fault to its last, with the line's own work between.
        const bool has_own_cost = past.has_costs && (each.kind == paging || each.kind == faults);
        // A call's time includes its faults, and a call of Thrust has both on one line.
        if (has_own_cost && !calls.contains({each.burst, each.place}))
            cost.seconds += 1e-9 * each.cost_ns;
        if (takes_time && !has_own_cost) busy[each.place].emplace_back(each.start_ns, each.end_ns);
        if (is_remote) cost.remote_bytes += each.count;
        if (each.kind == faults) cost.fault_count += each.count;
        if (each.is_transfer())
            (each.to == trace::cpu ? cost.to_host_bytes : cost.to_gpu_bytes) += each.size_bytes;
    }

    std::vector<line_cost> costs;
    for (auto& [place, cost] : by_place) {
        cost.seconds += seconds_covered(std::move(busy[place]));
        costs.push_back(cost);
    }
    std::ranges::stable_sort(costs, std::greater(), &line_cost::seconds);
    return costs;
}

}  // namespace report
