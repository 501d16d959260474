#include "simulator/executor/block.hpp"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>

#include "simulator/executor/races.hpp"
#include "simulator/executor/stacks.hpp"

namespace sim {
namespace {

namespace context = boost::context;

// Never destroyed: destroying a fiber unwinds its stack, which a kernel has no way to expect.
context::fiber* fibers = nullptr;
context::fiber* scheduler = nullptr;

struct borrowed_stack {
    void deallocate(context::stack_context& /*stack*/) noexcept {}
};

void reserve_stacks() {
    void* memory = mmap(nullptr, stacks::total_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) {
        give_up(text("no room to reserve ", stacks::total_bytes >> 20,
                     " MiB of addresses for stacks. Raise the limit that `ulimit -v` shows."));
    }
    madvise(memory, stacks::total_bytes, MADV_NOHUGEPAGE);  // only the tip of each is used
    stacks::base = static_cast<std::byte*>(memory);
    fibers = new context::fiber[max_block_size];
    scheduler = new context::fiber;
}

context::preallocated stack_for(unsigned fiber) {
    std::byte* slot = stacks::base + fiber * stacks::slot_bytes;
    static unsigned guarded_count = 0;
    if (fiber == guarded_count) {
        mprotect(slot, stacks::guard_bytes, PROT_NONE);
        ++guarded_count;
    }
    // Staggered, or the tips of all the stacks would compete for the same few cache lines.
    const std::size_t stagger_bytes = fiber * 768 % (32 << 10);
    context::stack_context stack;
    stack.size = stacks::stack_bytes - stagger_bytes;
    stack.sp = slot + stacks::guard_bytes + stack.size;
    return {stack.sp, stack.size, stack};
}

unsigned first_lane(unsigned lanes) {
    return std::countr_zero(lanes);
}

}  // namespace

// --- The scheduler ---

void block_runner::begin_launch(const kernel_launch& launch) {
    if (stacks::base == nullptr) reserve_stacks();

    launch_ = &launch;
    const dim3 size = launch.block;
    thread_count_ = size.x * size.y * size.z;
    warp_count_ = (thread_count_ + warp_size - 1) / warp_size;
    for (unsigned i = 0; i < thread_count_; ++i) {
        threads_[i].index = {i % size.x, i / size.x % size.y, i / size.x / size.y};
    }
    // Fibers are forgotten where they stand and their stacks used afresh. Resuming one on another
    // host thread would leave it with the addresses of the last thread's thread-local data.
    std::uninitialized_default_construct_n(fibers, fiber_count_);
    fiber_count_ = idle_count_ = 0;
    if (std::exchange(is_abandoned_, false)) {
        warps_ = {};
        effort_ = {};
        barrier_needs_all_ = false;
        barrier_votes_ = 0;
    }
}

bool block_runner::run() {
    the_races.begin_block();
    for (unsigned number = 0; number < warp_count_; ++number) {
        const unsigned lane_count = std::min(warp_size, thread_count_ - number * warp_size);
        warps_[number].live = warps_[number].unstarted = ~0U >> (warp_size - lane_count);
    }
    while (true) {
        unsigned live = 0;
        unsigned ready = 0;
        for (unsigned number = 0; number < warp_count_; ++number) {
            run_warp(number);
            if (is_abandoned_) return false;
            live |= warps_[number].live;
            ready |= warps_[number].ready;
        }
        if (live == 0) break;
        if (ready == 0) release_barrier();
    }
    effort_.end_block(thread_count_, running.effort);
    return true;
}

void block_runner::run_warp(unsigned number) {
    current_warp_ = number;
    warp& lanes = warps_[number];
    while (lanes.unstarted != 0 && !is_abandoned_) resume(idle_fiber());
    do {
        for_each_lane(std::exchange(lanes.ready, 0), [&](unsigned lane) {
            if (is_abandoned_) return;
            switch_to(number * warp_size + lane);
            resume(threads_[current_].fiber);
        });
    } while (!is_abandoned_ && (complete_meetings(number) || complete_convergence(number)));
}

void block_runner::resume(unsigned fiber) {
    current_fiber_ = fiber;
    fibers[fiber] = std::move(fibers[fiber]).resume();
}

unsigned block_runner::idle_fiber() {
    if (idle_count_ != 0) return idle_[--idle_count_];
    const unsigned fiber = fiber_count_++;
    fibers[fiber] = context::fiber(std::allocator_arg, stack_for(fiber), borrowed_stack(),
                                   [this, fiber](context::fiber&& caller) -> context::fiber {
                                       *scheduler = std::move(caller);
                                       work(fiber);
                                   });
    return fiber;
}

// A meeting is complete when every live lane in its mask has come, with that same mask.
bool block_runner::complete_meetings(unsigned number) {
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
        the_races.pass_warp_barrier(number * warp_size, present);
        lanes.meeting &= ~present;
        lanes.ready |= present;
        has_completed = true;
    }
    return has_completed;
}

// Once no lane can get any further, those that stand on one line count as converged.
bool block_runner::complete_convergence(unsigned number) {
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

void block_runner::release_barrier() {
    unsigned leader = max_block_size;
    for (unsigned number = 0; number < warp_count_; ++number) {
        if (warps_[number].meeting != 0) diagnose_stuck_warp(number);
        if (leader == max_block_size && warps_[number].at_barrier != 0) {
            leader = number * warp_size + first_lane(warps_[number].at_barrier);
        }
    }
    for (unsigned i = 0; i < thread_count_; ++i) {
        const bool is_live = (warps_[i / warp_size].live >> i % warp_size & 1) != 0;
        if (is_live ? threads_[i].line != threads_[leader].line : barrier_needs_all_) {
            diagnose_barrier(leader, i);
        }
    }
    for (unsigned number = 0; number < warp_count_; ++number) {
        warps_[number].ready = std::exchange(warps_[number].at_barrier, 0);
    }
    barrier_result_ = std::exchange(barrier_votes_, 0);
    barrier_needs_all_ = false;
    the_races.pass_block_barrier();
    effort_.end_stretch(thread_count_, running.effort);
}

// --- On a fiber ---

void block_runner::work(unsigned fiber) {
    while (true) {
        // A thread that pauses is resumed in its own warp's turn, so these two stay right.
        warp& lanes = warps_[current_warp_];
        const unsigned first_thread = current_warp_ * warp_size;
        while (lanes.unstarted != 0) {
            const unsigned lane = first_lane(lanes.unstarted);
            lanes.unstarted &= lanes.unstarted - 1;
            switch_to(first_thread + lane);
            launch_->run_thread();
            the_races.end_turn();
            effort_.end_turn(current_);
            lanes.live &= ~(1U << lane);
        }
        // With nothing left to do for this warp, the scheduler would only start the next.
        if (lanes.live == 0 && current_warp_ + 1 < warp_count_ &&
            warps_[current_warp_ + 1].unstarted != 0) {
            ++current_warp_;
            continue;
        }
        idle_[idle_count_++] = fiber;
        *scheduler = std::move(*scheduler).resume();
    }
}

void block_runner::switch_to(unsigned next) {
    current_ = next;
    threadIdx = threads_[next].index;
    the_races.begin_turn(next);
    block_effort::begin_turn();
}

void block_runner::pause() {
    threads_[current_].fiber = current_fiber_;
    the_races.end_turn();
    effort_.end_turn(current_);
    *scheduler = std::move(*scheduler).resume();
}

int block_runner::wait_at_barrier(int line, bool needs_all, bool vote, const void* code) {
    threads_[current_].line = line;
    threads_[current_].code = code;
    warps_[current_warp_].at_barrier |= 1U << lane();
    barrier_needs_all_ |= needs_all;
    barrier_votes_ += vote;
    pause();
    return barrier_result_;
}

warp_meeting block_runner::meet(unsigned mask, std::uint64_t value, const void* code) {
    if ((mask >> lane() & 1) == 0) {
        current_mode = mode::simulator;
        diagnose_in_kernel({"wrong_warp_mask",
                            current_device_site(),
                            {text(current_thread_name(), " is lane ", lane(),
                                  ", which the mask of this warp operation leaves out.")},
                            "give a mask with a bit for each lane that gets here, or keep the "
                            "other lanes away."});
    }
    thread& self = threads_[current_];
    warp& lanes = warps_[current_warp_];
    self.mask = mask;
    self.code = code;
    lanes.offered[lane()] = value;
    lanes.meeting |= 1U << lane();
    pause();
    return {self.mask, lanes.agreed};
}

unsigned block_runner::meet_at_line(int line) {
    threads_[current_].line = line;
    warps_[current_warp_].converging |= 1U << lane();
    pause();
    return threads_[current_].mask;
}

void block_runner::give_way() {
    warps_[current_warp_].ready |= 1U << lane();
    pause();
}

void block_runner::abandon() {
    is_abandoned_ = true;
    *scheduler = std::move(*scheduler).resume();
    __builtin_unreachable();
}

// --- Diagnoses ---

void block_runner::diagnose_stuck_warp(unsigned number) const {
    current_mode = mode::simulator;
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
         sites.at(waiting.code, launch_->site),
         {text(current_thread_name(), " waits for lane ", first_lane(absent), " of its warp."),
          text("That lane waits at ", where(sites.at(other.code, launch_->site)),
               ", for something else.")},
         "let every lane in the mask reach the operation, or take the mask from __ballot_sync "
         "before the branch."});
}

void block_runner::diagnose_barrier(unsigned waiting, unsigned other) const {
    current_mode = mode::simulator;
    site_table& sites = the_machine().sites;
    const bool is_live = (warps_[other / warp_size].live >> other % warp_size & 1) != 0;
    const std::string elsewhere =
        is_live ? "waits at another, at " + where(sites.at(threads_[other].code, launch_->site))
                : "went past it to the end of the kernel";
    threadIdx = threads_[waiting].index;
    diagnose_in_kernel({"divergent_barrier",
                        sites.at(threads_[waiting].code, launch_->site),
                        {text(current_thread_name(), " waits at this barrier."),
                         text("Thread ", other, " of the same block ", elsewhere, ".")},
                        "move __syncthreads out of the branch or loop, so that every thread of "
                        "the block reaches it equally often."});
}

}  // namespace sim
