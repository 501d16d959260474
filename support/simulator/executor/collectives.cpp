// Barriers and warp operations, as cudasim/device_calls.h declares them.

#include <cudasim/device_calls.h>

#include "simulator/executor/arithmetic.hpp"
#include "simulator/executor/block.hpp"
#include "simulator/executor/checks.hpp"
#include "simulator/executor/replay.hpp"

namespace cudasim {
namespace {

using sim::for_each_lane;
using sim::warp_size;

sim::block& running_block() {
    sim::require_device_code();
    return *sim::running_block;
}

// Whom `self` reads from. A lane with nobody there reads from itself.
unsigned source_lane(shuffle_kind kind, unsigned self, unsigned lane, unsigned width) {
    const unsigned first = self & ~(width - 1);
    const unsigned distance = lane % warp_size;
    switch (kind) {
        case shuffle_kind::from_lane:
            return first + (lane & (width - 1));
        case shuffle_kind::up:
            return self - first >= distance ? self - distance : self;
        case shuffle_kind::down:
            return self + distance < first + width ? self + distance : self;
        case shuffle_kind::butterfly:
            break;
    }
    return (self ^ distance) < first + width ? self ^ distance : self;
}

// CUDA leaves the value undefined, which is harmless if it goes unused. A replay gives another, to
// see.
unsigned long long from_absent_lane(unsigned source, const void* code) {
    const sim::mode_scope unwatched(sim::mode::simulator);
    sim::launch_checks& checks = *sim::running.checks;
    if (checks.replaying != nullptr) {
        constexpr unsigned long long large_as_any_type = 0x7b7b'7b7b'7b7b'7b7b;
        return checks.replaying->varies_absent_lanes() ? large_as_any_type : 0;
    }
    if (!checks.absent_lane) {
        checks.absent_lane = {
            "absent_lane",
            sim::the_machine().sites.at(code, sim::running.launch->site),
            {sim::text(sim::current_thread_name(), " takes a value from lane ", source,
                       ", which has no part in this shuffle."),
             "CUDA does not say what that value is, and the launch's results depend on it."},
            "keep every lane of the warp in the shuffle, and give the spare ones a value that "
            "changes nothing, such as 0 for a sum."};
    }
    return 0;
}

}  // namespace

bool on_device() noexcept {
    return sim::current_mode == sim::mode::device;
}

void grid_barrier(int line) noexcept {
    if (!is_cooperative_launch()) {
        sim::current_mode = sim::mode::simulator;
        sim::diagnose_in_kernel(
            {"wrong_kind_of_call",
             sim::current_device_site(),
             {sim::current_thread_name() + " waits for the whole grid, in an ordinary launch.",
              "Only a cooperative launch has all of its blocks on the GPU together."},
             "launch the kernel with cudaLaunchCooperativeKernel, or split it in two here."});
    }
    running_block().wait_for_grid(line, __builtin_return_address(0));
}

bool is_cooperative_launch() noexcept {
    running_block();
    return sim::running.launch->is_cooperative;
}

unsigned long long meet_in_tile(unsigned size, unsigned long long bits, unsigned source) noexcept {
    return running_block().meet_in_tile(size, bits, source, __builtin_return_address(0));
}

void fence(bool reaches_other_blocks) noexcept {
    running_block();
    sim::running.checks->has_fences = true;
    sim::running.checks->order.fence(reaches_other_blocks);
}

void give_way() noexcept {
    running_block().give_way();
}

void trap() noexcept {
    running_block();
    sim::abort_kernel(cudaErrorLaunchFailure);
}

// It only has to advance, so that a loop that waits for it ends.
long long cycle_count() noexcept {
    static long long count = 0;
    running_block();
    sim::running.checks->has_tickets = true;
    sim::running.is_repeatable = false;
    return count += 1000;
}

unsigned lanes_at(int line) noexcept {
    return running_block().meet_at_line(line);
}

unsigned ballot(unsigned mask, bool vote) noexcept {
    const sim::warp_meeting met = running_block().meet(mask, vote, __builtin_return_address(0));
    unsigned votes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) votes |= (met.values[lane] & 1) << lane;
    return votes & met.lanes;
}

unsigned long long shuffle(shuffle_kind kind, unsigned mask, unsigned long long bits, unsigned lane,
                           int width) noexcept {
    const sim::warp_meeting met = running_block().meet(mask, bits, __builtin_return_address(0));
    const unsigned source = source_lane(kind, sim::running_block->lane(), lane, width) % warp_size;
    if ((met.lanes >> source & 1) != 0) return met.values[source];
    return from_absent_lane(source, __builtin_return_address(0));
}

matching_lanes match(unsigned mask, unsigned long long bits) noexcept {
    const sim::warp_meeting met = running_block().meet(mask, bits, __builtin_return_address(0));
    unsigned equal = 0;
    for_each_lane(met.lanes, [&](unsigned lane) { equal |= (met.values[lane] == bits) << lane; });
    return {equal, met.lanes & ~equal};
}

long long reduce(atomic_operation operation, unsigned mask, long long value) noexcept {
    const sim::warp_meeting met = running_block().meet(mask, value, __builtin_return_address(0));
    for_each_lane(met.lanes & ~(1U << sim::running_block->lane()), [&](unsigned lane) {
        value = sim::combine(operation, value, static_cast<long long>(met.values[lane]));
    });
    return value;
}

}  // namespace cudasim
