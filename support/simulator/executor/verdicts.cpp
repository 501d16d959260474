#include "simulator/executor/verdicts.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <set>
#include <tuple>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/race_reports.hpp"
#include "simulator/executor/replay.hpp"

namespace sim {
namespace {

struct verdict {
    mistake found;
    bool is_note = false;
    bool may_settle = false;
};

using race_key = std::tuple<race_kind, std::uint32_t, std::uint32_t>;

race_key key_of(const race& found) {
    return {found.kind, found.one.code_key(), found.other.code_key()};
}

struct unsettled {
    verdict given;
    std::uint64_t memory_serial;
};

struct kernel_history {
    std::set<race_key> closed;                 // need no more thought
    std::map<race_key, std::uint64_t> counts;  // of the launches that had each
    std::vector<unsettled> waiting;
};
using histories = std::map<void (*)(), kernel_history>;

void deliver(const verdict& given) {
    given.is_note ? note(given.found) : diagnose(given.found);
}

// True if the running launch has read this memory, and left it as it was.
bool has_settled(std::uint64_t memory_serial) {
    bool has_read = false;
    for (const page_shadow* each : running.checks->shadows.all()) {
        if (each->where->owner->serial != memory_serial) continue;
        has_read |= each->used->read_by != nullptr;
        if (each->used->written_by == nullptr) continue;
        if (each->before == nullptr ||
            !std::ranges::equal(each->bytes(), std::span(each->before, each->bytes().size()))) {
            return false;
        }
    }
    return has_read;
}

bool are_on_one_line(std::uint32_t code_key, std::uint32_t other_key) {
    return code_key == other_key || where(site_of(code_key)) == where(site_of(other_key));
}

// The compiler makes copies of a line, and a thread need not go on from each to a change.
bool is_test(const race& found, const replay_result& again) {
    const auto tests = std::span(again.tests).first(again.test_count);
    const auto is_apt = [&](const test_read& each) {
        return each.precedes_atomic || found.kind != race_kind::read_and_atomic;
    };
    // The first saves looking the lines up.
    return std::ranges::any_of(tests,
                               [&](const test_read& each) {
                                   return is_apt(each) && each.code_key == found.one.code_key();
                               }) ||
           std::ranges::any_of(tests, [&](const test_read& each) {
               return is_apt(each) && are_on_one_line(each.code_key, found.one.code_key());
           });
}

mistake proved(const race& found, const replay_result& again, const difference& seen) {
    mistake told = unordered(found, found.one);
    const std::string outcome = again.failure[0] != '\0' ? text("meets ", again.failure.data(), ".")
                                                         : text("leaves another value at offset ",
                                                                seen.address - seen.memory->address,
                                                                " of ", name_of(*seen.memory), ".");
    told.facts.push_back("Run again with its threads in the opposite order, the launch " + outcome);
    return told;
}

// Two lines that write one array are steps that need a barrier. One line, or one element, may be a
// contest that anybody may win.
verdict judge_writes(const race& found) {
    if (found.is_unfenced) return {missing_fence(found), true};
    if (found.has_many_elements && !are_on_one_line(found.one.code_key(), found.other.code_key())) {
        return {unordered(found, found.one)};
    }
    return {conflicting_writes(found), true};
}

bool has_waited(const replay_result& again) {
    return running.checks->has_waited || again.has_waited;
}

// Code that waits, or uses atomics or fences, has a use for volatile.
bool is_excused_by_volatile(const race& found, const replay_result& again) {
    const launch_checks& checks = *running.checks;
    const bool is_lock_free =
        found.memory->kind != memory_kind::shared && (checks.has_tickets || checks.has_fences);
    return found.is_volatile() && (has_waited(again) || is_lock_free);
}

std::optional<verdict> judge(const race& found, const replay_result& again,
                             const replay_result::finding& own) {
    const launch_checks& checks = *running.checks;
    const difference& inside = own.in_own_memory;
    if (found.kind == race_kind::write_and_atomic) {
        if (found.is_unfenced || inside.kind == difference_kind::none) return std::nullopt;
        return verdict{proved(found, again, inside), false, true};
    }
    if (found.kind == race_kind::lost_update) return std::nullopt;  // only the second run can tell

    const bool is_a_test = is_test(found, again);
    const bool is_beside_atomic = found.kind == race_kind::read_and_atomic;
    if (is_a_test && (is_beside_atomic || checks.races.has_swaps(*found.memory)) &&
        !found.is_unfenced)
        return std::nullopt;
    if (found.is_unfenced && own.is_unfenced) {
        const bool is_handover =
            is_a_test ? checks.races.has_swaps() && !is_beside_atomic : again.is_conclusive;
        if (found.is_volatile() ? checks.has_waited && !found.is_in_one_warp : is_handover)
            return verdict{missing_fence(found), true};
    }
    // One element that is tested and set is a flag, and who sees it first may well not matter.
    const bool is_flag = is_a_test && !found.has_many_elements && again.failure[0] == '\0' &&
                         (inside.kind == difference_kind::none || found.is_at(inside.address));
    if ((is_a_test && is_beside_atomic) || (is_flag && found.is_volatile()) ||
        is_excused_by_volatile(found, again))
        return std::nullopt;

    const bool may_settle = is_a_test && found.memory->kind != memory_kind::shared;
    if (!again.is_conclusive) {
        if (is_a_test || is_beside_atomic || found.is_volatile()) return std::nullopt;
        return verdict{unordered(found, found.one), true};
    }
    const bool is_proved_inside = inside.kind >= difference_kind::one_writer;
    const bool is_proved_elsewhere =
        again.anywhere.kind == difference_kind::other_value && !(is_a_test && checks.has_tickets);
    if (again.failure[0] != '\0' || is_proved_inside || is_proved_elsewhere) {
        return verdict{proved(found, again, is_proved_inside ? inside : again.anywhere), is_flag,
                       may_settle};
    }
    if (is_beside_atomic) {
        // A block that works in steps has left one barrier out, though it got away with it.
        if (!found.is_in_one_block || !checks.has_barriers) return std::nullopt;
        return verdict{unordered(found, found.one), true};
    }
    const difference& seen =
        inside.kind != difference_kind::none || is_a_test ? inside : again.anywhere;
    if (seen.kind == difference_kind::none) return std::nullopt;
    return verdict{proved(found, again, seen), true, may_settle};
}

// In the second run the lanes of a warp do not keep step. If the code needs them to, that explains
// every difference, and nothing else can be proved.
const race* needs_lockstep(std::span<const race> races, const replay_result& again) {
    const bool differs =
        again.failure[0] != '\0' || again.anywhere.kind >= difference_kind::other_writer;
    if (!differs || has_waited(again)) return nullptr;
    const auto found = std::ranges::find_if(races, [](const race& each) {
        return each.kind == race_kind::read_and_write && each.is_volatile() &&
               each.is_in_one_warp && each.has_many_elements;
    });
    return found != races.end() ? &*found : nullptr;
}

void hand_down(verdict given, const race& found, kernel_history& history) {
    given.found.facts.push_back(launch_fact());
    history.closed.insert(key_of(found));
    if (!given.may_settle) return deliver(given);

    static const int is_registered = std::atexit(conclude_races);
    static_cast<void>(is_registered);
    history.waiting.push_back({std::move(given), found.memory->serial});
}

}  // namespace

void judge_races(double launch_s) {
    const std::vector<race>& all = running.checks->races.races();
    if (all.empty() && the_only<histories>().empty()) return;
    kernel_history& history = the_only<histories>()[running.launch->run_thread];
    std::erase_if(history.waiting,
                  [](const unsettled& each) { return has_settled(each.memory_serial); });

    // Other data may show what this launch's does not, so a race is tried again, ever more rarely.
    std::vector<race> open;
    bool is_due = false;
    for (const race& found : all) {
        if (history.closed.contains(key_of(found))) continue;
        if (found.kind == race_kind::two_writes) {
            hand_down(judge_writes(found), found, history);
            continue;
        }
        // Shortening the paths of a union-find loses updates, and is none the worse for it.
        if (found.kind == race_kind::lost_update &&
            running.checks->races.is_relinked(*found.memory))
            continue;
        if (found.kind == race_kind::lost_update && found.one.how() == manner::plain)
            hand_down({forgotten_atomic(found)}, found, history);
        open.push_back(found);
        is_due |= std::has_single_bit(++history.counts[key_of(found)]);
    }
    if (!is_due) return;

    const replay_result again = run_again(open, launch_s);
    // A ticket lock counts through a volatile pointer, even when nobody has to wait for it.
    const bool may_be_lock =
        has_waited(again) || (running.checks->has_tickets && running.checks->has_fences);
    if (again.lost_update && !may_be_lock) {
        for (const race& found : open) history.closed.insert(key_of(found));
        const bool may_settle = again.lost_update->memory->kind != memory_kind::shared;
        return hand_down({forgotten_atomic(*again.lost_update), false, may_settle},
                         *again.lost_update, history);
    }
    if (const race* found = needs_lockstep(open, again)) {
        for (const race& each : open) history.closed.insert(key_of(each));
        return hand_down({missing_syncwarp(*found), true}, *found, history);
    }
    std::vector<std::pair<verdict, const race*>> verdicts;
    for (std::size_t i = 0; i < open.size(); ++i) {
        if (const auto given = judge(open[i], again, again.findings[i])) {
            verdicts.emplace_back(*given, &open[i]);
        } else if (open[i].kind == race_kind::read_and_atomic && is_test(open[i], again)) {
            history.closed.insert(key_of(open[i]));
        }
    }
    // Notes would only distract from a diagnosis.
    std::ranges::stable_partition(verdicts, [](const auto& each) { return !each.first.is_note; });
    for (const auto& [given, found] : verdicts) hand_down(given, *found, history);
}

void conclude_races() {
    // A kernel that calls exit() has the lock already.
    std::optional<machine_access> locked;
    if (current_mode == mode::host) locked.emplace();
    const mode_scope unwatched(mode::simulator);
    for (auto& [kernel, history] : the_only<histories>()) {
        for (const unsettled& each : std::exchange(history.waiting, {})) deliver(each.given);
    }
}

}  // namespace sim
