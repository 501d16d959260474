#include "simulator/executor/verdicts.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <tuple>

#include "simulator/executor/judgement.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/race_reports.hpp"

namespace sim {
namespace {

using race_key = std::tuple<race_kind, std::uint32_t, std::uint32_t>;

race_key key_of(const race& found) {
    return {found.kind, found.one.code_key(), found.other.code_key()};
}

// Allocations are known by their serial numbers, since they may be freed meanwhile.
struct postponed {
    mistake found;
    bool is_note;
    sim::pardon pardon;
    std::uint64_t memory;
    std::vector<std::uint64_t> flags;
};

struct kernel_history {
    std::set<race_key> closed;                 // need no more thought
    std::map<race_key, std::uint64_t> counts;  // of the launches that had each
    std::uint64_t absent_lane_count = 0;
    std::set<site_id> noted_shuffles;
    std::vector<postponed> waiting;
};
using histories = std::map<void (*)(), kernel_history>;

// Other data may show what one launch's does not, so a doubt is tried again, ever more rarely.
bool is_due(std::uint64_t& launch_count) {
    return std::has_single_bit(++launch_count);
}

void deliver(const mistake& found, bool is_note) {
    is_note ? note(found) : diagnose(found);
}

bool is_changed(const page_shadow& used) {
    return used.used->written_by != nullptr &&
           (used.before == nullptr ||
            !std::ranges::equal(used.bytes(), std::span(used.before, used.bytes().size())));
}

// By the running launch.
bool is_pardoned(const postponed& given) {
    bool has_read = false;
    bool has_changed = false;
    std::set<std::uint64_t> lowered_flags(given.flags.begin(), given.flags.end());
    for (const page_shadow* each : running.checks->shadows.all()) {
        const std::uint64_t memory = each->where->owner->serial;
        if (each->used->written_by != nullptr) lowered_flags.erase(memory);
        if (memory != given.memory) continue;
        has_read |= each->used->read_by != nullptr;
        has_changed = has_changed || is_changed(*each);
    }
    return has_read &&
           (!lowered_flags.empty() || (given.pardon == pardon::if_done && !has_changed));
}

void hand_down(verdict given, kernel_history& history, const replay_result& again = {}) {
    given.found.facts.push_back(launch_fact());
    history.closed.insert(key_of(*given.about));
    if (given.pardon == pardon::none) return deliver(given.found, given.is_note);

    const std::uint64_t memory = given.about->memory->serial;
    std::vector<std::uint64_t> flags = flags_of(running.checks->shadows);
    flags.insert(flags.end(), again.flags.begin(), again.flags.end());
    std::erase_if(flags, [&](std::uint64_t each) { return each == 0 || each == memory; });
    if (given.pardon == pardon::if_flag_stays_down && flags.empty())
        deliver(given.found, given.is_note);

    history.waiting.push_back(
        {std::move(given.found), given.is_note, given.pardon, memory, std::move(flags)});
}

// Shortening the paths of a union-find loses updates, and is none the worse for it.
bool is_harmless(const race& found) {
    return found.kind == race_kind::lost_update && running.checks->races.is_relinked(*found.memory);
}

}  // namespace

void judge_races(double launch_s) {
    const std::vector<race>& all = running.checks->races.races();
    if (all.empty() && the_only<histories>().empty()) return;
    kernel_history& history = the_only<histories>()[running.launch->run_thread];

    std::vector<race> open;
    bool needs_replay = false;
    for (const race& found : all) {
        if (history.closed.contains(key_of(found)) || is_harmless(found)) continue;
        if (const std::optional<verdict> given = judge_at_sight(found)) {
            hand_down(*given, history);
        } else {
            open.push_back(found);
            needs_replay |= is_due(history.counts[key_of(found)]);
        }
    }
    if (needs_replay) {
        const replay_result again = run_again(open, launch_s);
        for (const verdict& given : judge(open, again)) hand_down(given, history, again);
        for (const race& found : open) {
            if (is_always_right(found, again)) history.closed.insert(key_of(found));
        }
    }
    std::erase_if(history.waiting, is_pardoned);
}

void judge_absent_lane(double launch_s) {
    const std::optional<mistake>& found = running.checks->absent_lane;
    if (!found) return;
    kernel_history& history = the_only<histories>()[running.launch->run_thread];
    if (!is_due(history.absent_lane_count) || history.noted_shuffles.contains(found->site) ||
        !run_again({}, launch_s).differs())
        return;
    history.noted_shuffles.insert(found->site);
    note_in_kernel(*found);
}

launch_doubts running_doubts() {
    launch_doubts doubts = {running.checks->races.races(), {}};
    std::erase_if(doubts.races, is_harmless);
    if (running.checks->absent_lane) doubts.absent_lane = running.checks->absent_lane->site;
    return doubts;
}

bool judge_unrun(const kernel_launch& launch, const launch_doubts& doubts) {
    kernel_history& history = the_only<histories>()[launch.run_thread];
    if (!history.waiting.empty()) return false;
    kernel_history next = history;
    for (const race& found : doubts.races) {
        if (!next.closed.contains(key_of(found)) && is_due(next.counts[key_of(found)]))
            return false;
    }
    if (doubts.absent_lane && is_due(next.absent_lane_count) &&
        !next.noted_shuffles.contains(*doubts.absent_lane))
        return false;
    history = std::move(next);
    return true;
}

void blame_race() {
    running.checks->races.end_turn();
    const std::vector<race>& all = running.checks->races.races();
    const auto blame = [](mistake found) {
        found.facts.push_back(launch_fact());
        diagnose(found);
    };
    for (const race& found : all) {
        if (found.kind == race_kind::lost_update && found.has_effect && !found.is_volatile() &&
            !is_harmless(found))
            blame(forgotten_atomic(found));
    }
    for (const race& found : all) {
        if (found.is_plain_in_shared_memory())
            blame(unordered(found, found.is_other_later ? found.other : found.one));
    }
}

void conclude_races() {
    std::optional<machine_access> locked;
    if (current_mode == mode::host) locked.emplace();
    const mode_scope unwatched(mode::simulator);
    for (auto& [kernel, history] : the_only<histories>()) {
        for (const postponed& each : std::exchange(history.waiting, {}))
            deliver(each.found, each.is_note);
    }
}

}  // namespace sim
