#include "simulator/executor/judgement.hpp"

#include <algorithm>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/race_reports.hpp"

namespace sim {
namespace {

constexpr bool as_note = true;

bool are_on_one_line(std::uint32_t code_key, std::uint32_t other_key) {
    return code_key == other_key || where(site_of(code_key)) == where(site_of(other_key));
}

// The compiler makes copies of a line, and a thread need not go on from each to a change. Lines are
// slow to look up, so they come second.
bool is_test(const race& found, const replay_result& again) {
    const auto tests = std::span(again.tests).first(again.test_count);
    return std::ranges::any_of(tests,
                               [&](test_read each) {
                                   return each.suits(found) &&
                                          each.code_key == found.one.code_key();
                               }) ||
           std::ranges::any_of(tests, [&](test_read each) {
               return each.suits(found) && are_on_one_line(each.code_key, found.one.code_key());
           });
}

bool has_waited(const replay_result& again) {
    return running.checks->has_waited || again.has_waited;
}

// Shared memory does not outlast its launch, so no later one can finish the work in it.
pardon outside_shared_memory(const race& found, pardon wanted) {
    return found.memory->kind != memory_kind::shared ? wanted : pardon::none;
}

// Losing an update to one of many elements may only cost another round, as in a search for paths.
verdict lost_update(const race& found) {
    const pardon wanted = found.is_volatile()       ? pardon::if_done
                          : found.has_many_elements ? pardon::if_flag_stays_down
                                                    : pardon::none;
    return {&found, forgotten_atomic(found), !found.has_effect,
            outside_shared_memory(found, wanted)};
}

// One race, with what the second run says of it.
class trial {
public:
    trial(const race& found, const replay_result& again, const replay_result::finding& own)
        : race_(found),
          again_(again),
          own_(own),
          inside_(own.in_own_memory),
          is_test_(is_test(found, again)) {}

    std::optional<verdict> decide() const;

private:
    bool lacks_only_a_fence() const;
    bool is_lock_free() const;
    bool is_flag() const;
    const difference* proof() const;
    std::optional<verdict> decide_without_proof() const;
    verdict give(bool is_note, const difference* seen = nullptr) const;

    const race& race_;
    const replay_result& again_;
    const replay_result::finding& own_;
    const difference& inside_;
    const bool is_test_;
    const launch_checks& checks_ = *running.checks;
};

std::optional<verdict> trial::decide() const {
    if (race_.kind == race_kind::lost_update) return std::nullopt;  // the second run has its own
    if (race_.kind == race_kind::write_and_atomic) {
        if (race_.is_unfenced || inside_.kind == difference_kind::none) return std::nullopt;
        verdict given = give(false, &inside_);
        given.pardon = pardon::if_done;
        return given;
    }
    if (lacks_only_a_fence()) return verdict{&race_, missing_fence(race_), as_note};
    if (is_lock_free()) return std::nullopt;
    if (const difference* seen = proof())
        return give(is_flag() && !race_.is_plain_in_shared_memory(), seen);
    return decide_without_proof();
}

// Atomics that merely happen to lie between the two accesses are no handover. So a test counts only
// where there is a lock or a wait.
bool trial::lacks_only_a_fence() const {
    if (!race_.is_unfenced || !own_.is_unfenced) return false;
    if (race_.is_volatile()) return has_waited(again_) && !race_.is_in_one_warp;
    if (!is_test_) return again_.is_conclusive;
    return race_.kind == race_kind::read_and_write &&
           (checks_.races.has_swaps() || has_waited(again_));
}

bool trial::is_lock_free() const {
    const bool is_global = race_.memory->kind != memory_kind::shared;
    if (is_test_ && (race_.kind == race_kind::read_and_atomic ||
                     (is_global && checks_.races.has_swaps(*race_.memory))))
        return true;
    // Code that waits, or uses atomics or fences, has a use for volatile.
    return race_.is_volatile() && (is_flag() || has_waited(again_) ||
                                   (is_global && (checks_.has_tickets || checks_.has_fences)));
}

// One element that is tested and then set. Who sees it first may well not matter.
bool trial::is_flag() const {
    return is_test_ && !race_.has_many_elements && !again_.has_failed() &&
           (inside_.kind == difference_kind::none || race_.is_at(inside_.address));
}

const difference* trial::proof() const {
    if (again_.has_failed() || inside_.kind >= difference_kind::one_writer) return &inside_;
    const bool may_be_tickets =
        is_test_ && checks_.has_tickets && !race_.is_plain_in_shared_memory();
    return again_.anywhere.kind == difference_kind::other_value && !may_be_tickets
               ? &again_.anywhere
               : nullptr;
}

std::optional<verdict> trial::decide_without_proof() const {
    if (race_.is_plain_in_shared_memory()) {
        // Labels that spread come to the same in any order, and `a = min(a, b)` may rewrite what
        // others read. Anything else has only been saved by uniform data.
        const bool may_be_meant = race_.has_effect || own_.has_effect ||
                                  are_on_one_line(race_.one.code_key(), race_.other.code_key());
        return give(is_test_ && again_.is_conclusive && may_be_meant);
    }
    if (is_test_) {
        if (inside_.kind == difference_kind::none) return std::nullopt;
        return give(as_note, &inside_);
    }
    if (again_.anywhere.kind != difference_kind::none) return give(as_note, &again_.anywhere);
    // It got away with it. But these are results, and not a flag, read with a barrier left out.
    const bool is_step = race_.kind == race_kind::read_and_atomic
                             ? race_.is_in_one_block && checks_.has_barriers
                             : race_.has_many_elements && !race_.is_volatile();
    if (!is_step || !again_.is_conclusive) return std::nullopt;
    return give(as_note);
}

verdict trial::give(bool is_note, const difference* seen) const {
    const bool blames_other = race_.is_plain_in_shared_memory() && race_.is_other_later;
    mistake told = unordered(race_, blames_other ? race_.other : race_.one);
    if (seen != nullptr) told.facts.push_back(what_differs(again_, *seen));
    if (is_test_ && !race_.is_plain_in_shared_memory())
        told.advice +=
            " To test a value and change it in one step, use an atomic such as atomicCAS.";
    return {&race_, told, is_note,
            outside_shared_memory(race_, is_test_ ? pardon::if_done : pardon::none)};
}

// In the second run the lanes of a warp do not keep step. If the code needs them to, that explains
// every difference, and nothing else can be proved.
const race* needs_lockstep(std::span<const race> races, const replay_result& again) {
    if (!again.differs() || has_waited(again)) return nullptr;
    const auto found = std::ranges::find_if(races, [](const race& each) {
        return each.kind == race_kind::read_and_write && each.is_volatile() &&
               each.is_in_one_warp && each.has_many_elements;
    });
    return found != races.end() ? &*found : nullptr;
}

}  // namespace

std::optional<verdict> judge_at_sight(const race& found) {
    if (found.kind == race_kind::lost_update && !found.is_volatile()) return lost_update(found);
    if (found.kind != race_kind::two_writes) return std::nullopt;
    if (found.is_unfenced) return verdict{&found, missing_fence(found), as_note};
    // Two lines that write one array are steps that need a barrier. One line, or one element, may
    // be a contest that anybody may win.
    if (found.has_many_elements && !are_on_one_line(found.one.code_key(), found.other.code_key())) {
        return verdict{&found, unordered(found, found.one)};
    }
    return verdict{&found, conflicting_writes(found), as_note};
}

std::vector<verdict> judge(std::span<const race> races, const replay_result& again) {
    // A ticket lock counts through a volatile pointer, even when nobody has to wait for it.
    const bool may_be_lock =
        has_waited(again) || (running.checks->has_tickets && running.checks->has_fences);
    if (again.lost_update && !(again.lost_update->is_volatile() && may_be_lock))
        return {lost_update(*again.lost_update)};
    if (const race* found = needs_lockstep(races, again))
        return {{found, missing_syncwarp(*found), as_note}};

    std::vector<verdict> verdicts;
    for (std::size_t i = 0; i < races.size(); ++i) {
        if (const auto given = trial(races[i], again, again.findings[i]).decide())
            verdicts.push_back(*given);
    }
    std::ranges::stable_partition(verdicts, [](const verdict& each) { return !each.is_note; });
    return verdicts;
}

bool is_always_right(const race& found, const replay_result& again) {
    return found.kind == race_kind::read_and_atomic && is_test(found, again);
}

}  // namespace sim
