#include "simulator/executor/block.hpp"

#include <cudasim/device_calls.h>

#include "simulator/executor/checks.hpp"
#include "simulator/executor/fiber_switch.hpp"
#include "simulator/executor/replay.hpp"

namespace sim {

// --- For the grid ---

block::block(const kernel_launch& launch, bool is_reversed)
    : launch_(launch),
      checks_(*running.checks),
      meter_(*running.meter),
      is_reversed_(is_reversed),
      threads_(count_of(launch.block)),
      warps_(warps_for(threads_.size())) {
    for (unsigned i = 0; i < threads_.size(); ++i) threads_[i].index = index_in(launch.block, i);
    idle_fibers_.reserve(threads_.size());  // a fiber must not allocate
}

void block::enter() {
    running_block = this;
    blockIdx = index_in(launch_.grid, number_);
}

void block::start(std::uint64_t number) {
    number_ = number;
    enter();
    meter_.start(counts_, number);
    checks_.order.begin_block(order_, number, threads_.size());
    for (unsigned i = 0; i < warps_.size(); ++i) {
        const unsigned lane_count = std::min<unsigned>(warp_size, threads_.size() - i * warp_size);
        warps_[i].live = warps_[i].unstarted = ~0U >> (warp_size - lane_count);
    }
    barrier_lines_.clear();
    ended_count_ = 0;
    short_barrier_.reset();
}

void block::step_aside() {
    saved_fibers_ = fibers::save(fiber_count_);
    saved_memory_ = shared_memory::save();
}

void block::come_back() {
    enter();
    meter_.enter(counts_);
    checks_.order.resume_block(order_);
    fibers::restore(saved_fibers_);
    shared_memory::restore(saved_memory_);
}

block::pause_reason block::run(std::uint64_t patience) {
    // Threads that wait while others change things are most likely waiting for those.
    constexpr std::uint64_t busy_rounds_in_an_idle_one = 16;
    pause_reason reason = pause_reason::stuck;
    for (std::uint64_t waited_rounds = 0;;) {
        unsigned live = 0;
        unsigned ready = 0;
        unsigned in_tile = 0;
        for (unsigned turn = 0; turn < warps_.size(); ++turn) run_warp(turn);
        if (is_abandoned_) return pause_reason::abandoned;
        for (const warp& each : warps_) {
            live |= each.live;
            ready |= each.ready;
            in_tile |= each.in_tile;
        }
        if (live == 0) break;
        const bool has_met_in_tile = in_tile != 0 && complete_tiles();
        if (ready == 0 && !has_met_in_tile) {
            release_barrier();
            if (std::exchange(is_grid_barrier_, false)) return pause_reason::at_grid_barrier;
        }

        if (!std::exchange(has_waited_, false)) continue;
        if (has_changed_) reason = pause_reason::waiting;
        waited_rounds += std::exchange(has_changed_, false) ? 1 : busy_rounds_in_an_idle_one;
        if (waited_rounds / busy_rounds_in_an_idle_one >= patience) return reason;
    }
    if (short_barrier_) check_short_barrier();
    meter_.end_block();
    effort_.end_block(threads_.size(), running.effort);
    shared_memory::end_block();
    return pause_reason::ended;
}

// --- The scheduler ---

void block::run_warp(unsigned turn) {
    warp_turn_ = turn;
    const unsigned number = warp_at(turn);
    while (warps_[number].unstarted != 0 && !is_abandoned_) fibers::resume(idle_fiber());
    do {
        due_ = std::exchange(warps_[number].ready, 0);
        if (due_ == 0 || is_abandoned_) continue;
        warp_turn_ = turn;
        fibers::resume(begin_due_turn());
    } while (!is_abandoned_ && (complete_meetings(number) || complete_convergence(number)));
}

unsigned block::idle_fiber() {
    if (idle_fibers_.empty()) {
        fibers::create(
            fiber_count_, [](void* owner) { static_cast<block*>(owner)->work(); }, this);
        return fiber_count_++;
    }
    const unsigned fiber = idle_fibers_.back();
    idle_fibers_.pop_back();
    return fiber;
}

// A meeting is complete when every live lane in its mask has come, with that same mask.
bool block::complete_meetings(unsigned number) {
    warp& lanes = warps_[number];
    thread* const members = &threads_[number * warp_size];
    bool has_completed = false;
    for (unsigned unseen = lanes.meeting; unseen != 0;) {
        const unsigned mask = members[first_lane(unseen)].mask;
        unsigned present = 0;
        for_each_lane(unseen,
                      [&](unsigned lane) { present |= (members[lane].mask == mask) << lane; });
        unseen &= ~present;
        if (present != (mask & lanes.live)) continue;

        for_each_lane(present, [&](unsigned lane) {
            lanes.agreed[lane] = lanes.offered[lane];
            members[lane].mask = present;
        });
        checks_.order.pass_warp_barrier(number, present, present == lanes.live);
        lanes.meeting &= ~present;
        lanes.ready |= present;
        has_completed = true;
    }
    return has_completed;
}

// Once no lane can get any further, those that stand on one line count as converged.
bool block::complete_convergence(unsigned number) {
    warp& lanes = warps_[number];
    thread* const members = &threads_[number * warp_size];
    const unsigned converging = std::exchange(lanes.converging, 0);
    for_each_lane(converging, [&](unsigned lane) {
        members[lane].mask = 0;
        for_each_lane(converging, [&](unsigned other) {
            if (members[other].line == members[lane].line) members[lane].mask |= 1U << other;
        });
    });
    lanes.ready |= converging;
    return converging != 0;
}

// The race checker takes such a meeting for one of the whole block, which can only hide a race.
bool block::complete_tiles() {
    bool has_completed = false;
    for (unsigned number = 0; number < warps_.size(); ++number) {
        if (warps_[number].in_tile == 0) continue;
        const unsigned size =
            threads_[number * warp_size + first_lane(warps_[number].in_tile)].mask;
        const unsigned first = number * warp_size / size * size;
        const unsigned end = std::min<unsigned>(first + size, threads_.size());
        unsigned present = first;
        for (; present < end; ++present) {
            const warp& lanes = warps_[present / warp_size];
            const unsigned bit = 1U << present % warp_size;
            if ((lanes.live & bit) != 0 &&
                ((lanes.in_tile & bit) == 0 || threads_[present].mask != size))
                break;
        }
        if (present != end) continue;

        tile_values_.resize(max_block_size);
        for (unsigned each = first / warp_size; each < warps_for(end); ++each) {
            std::ranges::copy(warps_[each].offered, &tile_values_[std::size_t{each} * warp_size]);
            warps_[each].ready = std::exchange(warps_[each].in_tile, 0);
        }
        has_completed = true;
    }
    if (has_completed) checks_.order.pass_block_barrier();
    return has_completed;
}

void block::release_barrier() {
    if (is_grid_barrier_) check_grid_barrier();
    check_barrier();
    for (warp& each : warps_) each.ready = std::exchange(each.at_barrier, 0);
    barrier_result_ = std::exchange(barrier_votes_, 0);
    barrier_needs_all_ = false;
    checks_.has_barriers = true;
    checks_.order.pass_block_barrier();
    meter_.end_stretch();
    effort_.end_stretch(threads_.size(), running.effort);
}

// --- On a fiber ---

void block::work() {
    while (true) {
        // A thread that pauses is resumed in its own warp's turn, so these two stay right.
        warp& lanes = current_warp();
        const unsigned first_thread = warp_at(warp_turn_) * warp_size;
        while (lanes.unstarted != 0) {
            const unsigned lane = next_lane(lanes.unstarted);
            lanes.unstarted &= ~(1U << lane);
            switch_to(first_thread + lane);
            threads_[current_].poll_weight = 0;
            launch_.run_thread();
            end_turn();
            lanes.live &= ~(1U << lane);
            if (ended_count_++ == 0 || latest_write != nullptr) last_ended_ = current_;
        }
        // With nothing left to do for this warp, the scheduler would only start the next.
        if (lanes.live == 0 && warp_turn_ + 1 < warps_.size() &&
            warps_[warp_at(warp_turn_ + 1)].unstarted != 0) {
            ++warp_turn_;
            continue;
        }
        idle_fibers_.push_back(fibers::running_number);
        pass_on();
    }
}

__attribute__((always_inline)) inline void block::switch_to(unsigned next) {
    current_ = next;
    threadIdx = threads_[next].index;
    polls_in_turn_ = 0;
    checks_.order.begin_turn(next);
    block_effort::begin_turn();
}

// Returns the thread's fiber.
__attribute__((always_inline)) inline unsigned block::begin_due_turn() {
    const unsigned lane = next_lane(due_);
    due_ &= ~(1U << lane);
    switch_to(warp_at(warp_turn_) * warp_size + lane);
    return threads_[current_].fiber;
}

__attribute__((always_inline)) inline void block::pass_on() {
    due_ != 0 ? fibers::pass_to(begin_due_turn()) : fibers::yield();
}

__attribute__((always_inline)) inline void block::end_turn() {
    threads_[current_].last_write = latest_write;
    checks_.races.end_turn();
    effort_.end_turn(current_);
    meter_.end_turn(current_);
}

__attribute__((always_inline)) inline void block::pause() {
    threads_[current_].fiber = fibers::running_number;
    end_turn();
    pass_on();
}

int block::wait_at_barrier(int line, bool needs_all, bool vote, const void* code) {
    threads_[current_].line = line;
    threads_[current_].code = code;
    current_warp().at_barrier |= 1U << lane();
    barrier_needs_all_ |= needs_all;
    barrier_votes_ += vote;
    pause();
    return barrier_result_;
}

void block::wait_for_grid(int line, const void* code) {
    is_grid_barrier_ = true;
    wait_at_barrier(line, false, false, code);
}

std::uint64_t block::meet_in_tile(unsigned size, std::uint64_t value, unsigned source,
                                  const void* code) {
    threads_[current_].mask = size;
    threads_[current_].code = code;
    current_warp().offered[lane()] = value;
    current_warp().in_tile |= 1U << lane();
    pause();
    return tile_values_[current_ / size * size + source];
}

warp_meeting block::meet(unsigned mask, std::uint64_t value, const void* code) {
    if ((mask >> lane() & 1) == 0) diagnose_wrong_mask();
    thread& self = threads_[current_];
    warp& lanes = current_warp();
    self.mask = mask;
    self.code = code;
    lanes.offered[lane()] = value;
    lanes.meeting |= 1U << lane();
    pause();
    return {self.mask, lanes.agreed};
}

unsigned block::meet_at_line(int line) {
    threads_[current_].line = line;
    current_warp().converging |= 1U << lane();
    pause();
    return threads_[current_].mask;
}

void block::give_way() {
    checks_.waits.accesses += accesses_in_turn + 1;
    current_warp().ready |= 1U << lane();
    pause();
}

void block::keep_step() {
    if (!is_in_reversed_replay()) give_way();
}

void block::poll(std::uintptr_t address, bool has_changed) {
    // 16 looks at one place, with little else between, are a wait. So are 1,024 of any kind.
    constexpr unsigned wait_weight = 1024;
    constexpr unsigned few_accesses = 8;
    constexpr unsigned repeat_weight = wait_weight / 16;
    thread& self = threads_[current_];
    ++polls_in_turn_;
    if (has_changed) {
        has_changed_ = true;
        if (address == self.polled) self.poll_weight = 0;
        return;
    }
    const bool is_repeat = std::exchange(self.polled, address) == address && address != 0;
    const bool is_soon =
        accesses_in_turn <= std::exchange(self.accesses_at_poll, accesses_in_turn) + few_accesses;
    // A loop that looks at several flags comes back to each.
    if (address != 0 && address == self.waited_at) {
        const page* const place = address_space::find(address);
        checks_.waits.is_for_global_memory |= place && place->owner->kind != memory_kind::shared;
        checks_.waits.is_for_pinned_memory |= place && place->owner->kind == memory_kind::pinned;
        self.waited_at = 0;
    }
    self.poll_weight += is_repeat && is_soon ? repeat_weight : 1;
    if (self.poll_weight < wait_weight) return;
    self.poll_weight = 0;
    self.waited_at = address;
    checks_.waits.has_other_work |= accesses_in_turn > polls_in_turn_;
    has_waited_ = checks_.has_waited = true;
    if (checks_.replaying != nullptr) checks_.replaying->note_wait();
    give_way();
}

void block::abandon() {
    is_abandoned_ = true;
    fibers::yield();
    __builtin_unreachable();
}

}  // namespace sim

// Here, and not with the other collectives, so that the whole way to the switch is one function.
__attribute__((flatten)) int cudasim::barrier(int line, bool needs_all, bool vote) noexcept {
    sim::require_device_code();
    return sim::running_block->wait_at_barrier(line, needs_all, vote, __builtin_return_address(0));
}
