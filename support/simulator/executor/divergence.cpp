// Threads of a block that do not all come to the same barrier or warp operation.

#include <algorithm>

#include "simulator/executor/block.hpp"
#include "simulator/executor/checks.hpp"
#include "simulator/executor/verdicts.hpp"

namespace sim {
namespace {

std::string line_of(const void* code) {
    return where(the_machine().sites.at(code, 0));
}

}  // namespace

void block::check_barrier() {
    std::optional<unsigned> leader;
    for (unsigned number = 0; number < warps_.size(); ++number) {
        if (warps_[number].meeting != 0) diagnose_stuck_warp(number);
        for_each_lane(warps_[number].at_barrier, [&](unsigned lane) {
            const unsigned other = number * warp_size + lane;
            if (!leader) leader = other;
            if (threads_[other].line == threads_[*leader].line) return;
            diagnose_in_kernel(divergent_barrier(
                *leader, threads_[*leader].code, other,
                "waits at another, at " +
                    where(the_machine().sites.at(threads_[other].code, launch_.site))));
        });
    }
    const thread& waiting = threads_[leader.value_or(0)];
    const bool is_new = std::ranges::count(barrier_lines_, waiting.line) == 0;
    if (is_new) barrier_lines_.push_back(waiting.line);
    if (std::exchange(ended_count_, 0) == 0 || !barrier_needs_all_) return;

    // Threads that skip all the rest of the kernel, as at a bounds check, might as well have
    // returned. CUDA promises nothing to those that leave a loop early, though a GPU does stop
    // waiting for them.
    if (!is_new) {
        if (!std::exchange(checks_.has_uneven_loop, true)) {
            blame_race();
            note_in_kernel(divergent_barrier(leader.value_or(0), waiting.code, last_ended_,
                                             "has left the loop and ended. That works on today's "
                                             "GPUs, but CUDA does not promise it"));
        }
    } else if (threads_[last_ended_].last_write != nullptr) {
        short_barrier_ = {leader.value_or(0), waiting.code, waiting.last_write, last_ended_};
    }
}

// Those that join the others again after a branch have gone past the barrier.
void block::check_short_barrier() const {
    const auto [waiting, code, write_before, absent] = short_barrier_.value_or(short_barrier());
    const void* const write_after = threads_[waiting].last_write;
    if (write_after == nullptr) return;
    const std::string absent_line = line_of(threads_[absent].last_write);
    if (absent_line == line_of(write_after) &&
        (write_before == nullptr || absent_line != line_of(write_before))) {
        diagnose_in_kernel(
            divergent_barrier(waiting, code, absent, "went past it to the end of the kernel"));
    }
}

mistake block::divergent_barrier(unsigned waiting, const void* code, unsigned other,
                                 const std::string& deed) const {
    threadIdx = threads_[waiting].index;
    return {"divergent_barrier",
            the_machine().sites.at(code, launch_.site),
            {text(current_thread_name(), " waits at this barrier."),
             text("Thread ", other, " of the same block ", deed, ".")},
            "move __syncthreads out of the branch or loop, so that every thread of "
            "the block reaches it equally often."};
}

void block::diagnose_wrong_mask() const {
    current_mode = mode::simulator;
    diagnose_in_kernel({"wrong_warp_mask",
                        current_device_site(),
                        {text(current_thread_name(), " is lane ", lane(),
                              ", which the mask of this warp operation leaves out.")},
                        "give a mask with a bit for each lane that gets here, or keep the "
                        "other lanes away."});
}

void block::diagnose_stuck_warp(unsigned number) const {
    const thread& waiting = threads_[number * warp_size + first_lane(warps_[number].meeting)];
    unsigned absent = waiting.mask & warps_[number].live;
    for_each_lane(absent & warps_[number].meeting, [&](unsigned lane) {
        if (threads_[number * warp_size + lane].mask == waiting.mask) absent &= ~(1U << lane);
    });
    const thread& other = threads_[number * warp_size + first_lane(absent)];
    site_table& sites = the_machine().sites;
    threadIdx = waiting.index;
    diagnose_in_kernel(
        {"divergent_warp_operation",
         sites.at(waiting.code, launch_.site),
         {text(current_thread_name(), " waits for lane ", first_lane(absent), " of its warp."),
          text("That lane waits at ", where(sites.at(other.code, launch_.site)),
               ", for something else.")},
         "let every lane in the mask reach the operation, or take the mask from __ballot_sync "
         "before the branch."});
}

}  // namespace sim
