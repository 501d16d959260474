// Each family of allocations is first tuned by itself, which makes replays short. That holds if
// each has blocks of its own, so they are given those. Then they are tuned again beside their
// neighbours, and lose the padding that they do not need.

#include "tune/search/search.hpp"

#include <algorithm>

#include "tune/search/candidates.hpp"

namespace tune {
namespace {

// What a line of code has to save to be worth reading.
constexpr double least_gain_ns = 4000;
constexpr double least_share_of_paging = 0.005;
constexpr double least_share_of_run = 0.003;

constexpr double small_share_of_largest = 0.1;
constexpr std::size_t least_tried_count = 4;
constexpr double hopeless_ratio = 3;  // to the best plan so far
constexpr std::size_t refined_policy_count = 2;
constexpr int max_round_count = 2;

// To keep the list short, a small saving joins a larger one of its kind.
std::vector<suggestion> in_order(std::vector<suggestion> all) {
    std::ranges::stable_sort(all, std::greater(), &suggestion::saved_ns);
    std::vector<suggestion> kept;
    for (const suggestion& each : all) {
        const auto kind_of = [](const suggestion& one) { return one.changes.begin()->action; };
        const auto host = std::ranges::find(kept, kind_of(each), kind_of);
        if (host == kept.end() || each.saved_ns > small_share_of_largest * kept.front().saved_ns) {
            kept.push_back(each);
            continue;
        }
        *host = {host->changes + each.changes, host->saved_ns + each.saved_ns,
                 host->saved_bytes + each.saved_bytes};
    }
    std::ranges::stable_sort(kept, std::greater(), &suggestion::saved_ns);
    return kept;
}

class searcher {
public:
    searcher(const replayer& run, const program& whole, const data_flows& flows,
             std::uint64_t effort)
        : run_(run), candidates_(run.run, whole, flows, run.targets), effort_left_(effort) {}

    search_result search();

private:
    outcome play(std::span<const step> steps, const plan& changes, double max_cost = HUGE_VAL);
    double cost_of(const outcome& played, std::size_t change_count) const;
    allocation_set with_neighbours(allocation_set members) const;
    plan all_but(std::size_t index) const;
    plan tune(const family& tuned, const allocation_set& active, const plan& others,
              const plan& present);
    bool tune_each(bool beside_neighbours);
    plan best_plan();
    std::vector<suggestion> rank(plan chosen, const outcome& as_written, outcome& tuned);

    const replayer& run_;
    candidates candidates_;
    std::vector<family> families_ = candidates_.families();
    std::vector<plan> plans_ = std::vector<plan>(families_.size());
    std::int64_t effort_left_;
    std::int64_t effort_to_keep_ = 0;  // for the families that are still to come
    std::uint64_t without_paging_ns_ = 0;
    bool is_crowded_ = false;  // the data does not fit on the GPU
};

outcome searcher::play(std::span<const step> steps, const plan& changes, double max_cost) {
    const outcome played = run_.play(
        steps, changes,
        {without_paging_ns_ + max_cost, max_cost * run_.paging_costs.migration_bytes_per_ns});
    effort_left_ -= played.effort;
    return played;
}

// Bytes count a second time, for the bus that they keep busy. So of two plans that take about as
// long, the one wins that would do better in a longer run. Remote bytes count a third time: every
// further kernel would pay for them again, and the model has their speed from pinned memory.
double searcher::cost_of(const outcome& played, std::size_t change_count) const {
    if (played.is_broken_off) return HUGE_VAL;
    const double paging_ns = std::max(0.0, 1.0 * played.time_ns - without_paging_ns_);
    const double cost_ns = paging_ns + (played.moved_bytes + played.remote_bytes) /
                                           run_.paging_costs.migration_bytes_per_ns;
    return cost_ns + change_count * (least_gain_ns + least_share_of_paging * cost_ns);
}

// When one is separated the later ones move up, so any two small ones may come to share a block.
allocation_set searcher::with_neighbours(allocation_set members) const {
    const auto is_packed = [&](allocation_id id) {
        return paging::is_packed(run_.run.allocations.at(id).size_bytes);
    };
    if (std::ranges::none_of(members, is_packed)) return members;
    for (const auto& [id, made] : run_.run.allocations) {
        if (is_packed(id)) members.insert(id);
    }
    return members;
}

plan searcher::all_but(std::size_t index) const {
    plan all;
    for (std::size_t i = 0; i < plans_.size(); ++i) {
        if (i != index) all.insert(plans_[i].begin(), plans_[i].end());
    }
    return all;
}

// The likeliest plans are tried first, since the effort may run out.
plan searcher::tune(const family& tuned, const allocation_set& active, const plan& others,
                    const plan& present) {
    const std::vector<policy> policies = candidates_.policies_for(tuned, is_crowded_);
    const plan removals = candidates_.removals_for(tuned);
    const plan separations = active.size() > 1 ? candidates_.separations_for(tuned) : plan();

    // A hint may reach others too, as when two pointers are swapped.
    allocation_set reached = active;
    for (const policy& each : policies) {
        for (const change& one : each.advice + each.for_every_turn + each.for_first_and_last)
            for (const binding& bound : run_.targets[one.target].bindings)
                reached.insert(bound.allocation);
    }
    const std::vector<step> steps = steps_with_only(run_.run, reached);
    effort_left_ -= 8 * run_.run.steps.size();

    std::map<plan, double> costs;
    double least_cost = HUGE_VAL;
    const auto cost = [&](const plan& tried) {
        if (!costs.contains(tried) && costs.size() >= least_tried_count &&
            effort_left_ < effort_to_keep_)
            return HUGE_VAL;
        const auto [entry, is_new] = costs.try_emplace(tried);
        if (!is_new) return entry->second;
        entry->second = cost_of(play(steps, others + tried, hopeless_ratio * least_cost),
                                (tried - others).size());
        least_cost = std::min(least_cost, entry->second);
        return entry->second;
    };
    const auto keep_better = [&](plan& best, const plan& other) {
        const bool is_better = cost(other) < cost(best);
        if (is_better) best = other;
        return is_better;
    };

    std::vector<std::pair<plan, const policy*>> starts;
    starts.reserve(policies.size());
    const plan padding = separations - (separations - present);
    for (const policy& each : policies)
        starts.emplace_back(padding + each.advice + each.for_every_turn, &each);
    cost(starts.front().first);
    if (cost(present) < least_gain_ns) return present;
    for (const auto& [start, source] : starts) cost(start);
    for (auto& [start, source] : starts) {
        for (const plan& prefetches : {source->for_first_and_last, source->for_parts, plan()})
            keep_better(start, padding + source->advice + prefetches);
        keep_better(start, start + removals);
    }
    std::ranges::stable_sort(starts, {}, [&](const auto& each) { return cost(each.first); });
    starts.resize(std::min(starts.size(), refined_policy_count));

    plan best = present;
    for (auto& [refined, source] : starts) {
        const plan toggles = source->for_every_turn + source->for_first_and_last +
                             source->for_parts + source->advice + removals + separations;
        for (bool has_gained = true; std::exchange(has_gained, false);) {
            for (const change& each : toggles) {
                has_gained |= keep_better(
                    refined, refined.contains(each) ? refined - plan{each} : refined + plan{each});
            }
        }
        for (const auto& [late, early] : source->earlier) {
            const plan moved = refined - plan{late} + plan{early};
            if (refined.contains(late) && cost(moved) < 0.97 * cost(refined) - least_gain_ns)
                refined = moved;
        }
        keep_better(best, refined);
    }
    return best;
}

// Drops what saves too little in the whole run. The rest is added one by one, to see what each
// saves; a change that helps only with the next is offered with it.
std::vector<suggestion> searcher::rank(plan chosen, const outcome& as_written, outcome& tuned) {
    std::map<std::pair<std::uint32_t, action>, plan> alike;
    for (const change& each : chosen) alike[{each.place, each.action}].insert(each);
    tuned = play(run_.run.steps, chosen);

    std::multimap<double, plan, std::greater<>> by_loss;
    for (const auto& [key, part] : alike) {
        const outcome without =
            play(run_.run.steps, chosen - part,
                 effort_left_ > 0 ? HUGE_VAL : hopeless_ratio * cost_of(tuned, 1));
        const double loss = cost_of(without, 0) - cost_of(tuned, 1);
        if (loss > least_share_of_run * tuned.time_ns) {
            by_loss.emplace(loss, part);
        } else {
            chosen = chosen - part;
            tuned = without;
        }
    }

    std::vector<suggestion> ranked;
    plan made;
    plan waiting;
    outcome before = as_written;
    for (const auto& [loss, part] : by_loss) {
        waiting = waiting + part;
        const outcome after =
            made + waiting == chosen ? tuned : play(run_.run.steps, made + waiting);
        if (after.time_ns + 3 * least_gain_ns > before.time_ns) continue;
        ranked.push_back({waiting, static_cast<std::int64_t>(before.time_ns - after.time_ns),
                          static_cast<std::int64_t>(before.moved_bytes - after.moved_bytes)});
        made = made + std::exchange(waiting, {});
        before = after;
    }
    tuned = before;
    return in_order(std::move(ranked));
}

// Returns whether any plan has changed.
bool searcher::tune_each(bool beside_neighbours) {
    allocation_set everything;
    for (const auto& [id, made] : run_.run.allocations) everything.insert(id);
    const std::vector<plan> before = plans_;
    for (std::size_t i = 0; i < families_.size() && effort_left_ > 0; ++i) {
        const allocation_set& members = families_[i].members;
        const allocation_set active = is_crowded_         ? everything
                                      : beside_neighbours ? with_neighbours(members)
                                                          : members;
        const std::size_t remaining_count = std::min<std::size_t>(families_.size() - i, 8);
        effort_to_keep_ = effort_left_ - effort_left_ / remaining_count;
        plans_[i] = tune(families_[i], active, all_but(i), plans_[i]);
    }
    return plans_ != before;
}

plan searcher::best_plan() {
    const auto refined = [&] {
        for (int round = 0; round < max_round_count && tune_each(true);) ++round;
        return all_but(plans_.size());
    };
    tune_each(false);
    bool has_neighbours = false;
    for (std::size_t i = 0; i < families_.size(); ++i) {
        if (with_neighbours(families_[i].members) == families_[i].members) continue;
        has_neighbours = true;
        plans_[i] = plans_[i] + candidates_.separations_for(families_[i]);
    }
    plan apart = refined();
    if (!has_neighbours || effort_left_ <= 0) return apart;

    // Neighbours may instead do well to travel together, which no one of them finds by itself.
    for (std::size_t i = 0; i < families_.size(); ++i) {
        for (const policy& each : candidates_.policies_for(families_[i], is_crowded_)) {
            if (each.advice.empty()) plans_[i] = each.for_every_turn;
        }
    }
    plan together = refined();
    const double cost_apart = cost_of(play(run_.run.steps, apart), apart.size());
    return cost_of(play(run_.run.steps, together, cost_apart), together.size()) < cost_apart
               ? together
               : apart;
}

search_result searcher::search() {
    without_paging_ns_ = play(steps_with_only(run_.run, {}), {}).time_ns;
    const outcome as_written = play(run_.run.steps, {});
    effort_left_ += 2 * as_written.effort;  // the simulator has had that work to do too
    is_crowded_ = as_written.evicted_bytes != 0;

    search_result result = {{}, as_written, as_written, without_paging_ns_};
    outcome tuned;
    std::vector<suggestion> ranked =
        rank(run_.run.machine.can_fault ? best_plan() : plan(), as_written, tuned);
    if (result.is_worthwhile(as_written.time_ns, tuned.time_ns)) {
        result.suggestions = std::move(ranked);
        result.tuned = tuned;
    }
    return result;
}

}  // namespace

search_result search(const replayer& run, const program& whole, const data_flows& flows,
                     std::uint64_t effort) {
    return searcher(run, whole, flows, effort).search();
}

// A program that hardly faults has been tuned, and others' hints must then do much better.
bool search_result::is_worthwhile(std::uint64_t before_ns, std::uint64_t after_ns) const {
    const double saved_ns = 1.0 * before_ns - after_ns;
    const double paging_ns = 1.0 * as_written.time_ns - without_paging_ns;
    if (saved_ns < 20'000 || saved_ns < 0.01 * before_ns) return false;
    if (4.0 * as_written.fault_ns < saved_ns) return saved_ns > 0.2 * before_ns;
    return saved_ns > 0.2 * paging_ns || saved_ns > 0.1 * before_ns;
}

}  // namespace tune
