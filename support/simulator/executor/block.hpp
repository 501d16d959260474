// Runs the threads of one block, on fibers.
//
// A thread runs until it ends or has to wait. One that ends leaves its fiber to the next, so a
// kernel with no barrier needs one fiber and hardly switches. A warp runs as far as it can before
// the next has a turn, and lanes go in ascending order, so every run is the same.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "simulator/executor/effort.hpp"
#include "simulator/executor/kernel.hpp"

namespace sim {

// What the lanes of a warp operation brought to it.
struct warp_meeting {
    unsigned lanes;  // those that took part
    const std::array<std::uint64_t, warp_size>& values;
};

class block_runner {
public:
    void begin_launch(const kernel_launch& launch);

    // Runs the block that blockIdx names. Returns false if a thread abandoned the kernel.
    bool run();

    // --- Called by the running thread. `code` is where it stands, for a diagnosis. ---

    unsigned lane() const { return current_ % warp_size; }
    int wait_at_barrier(int line, bool needs_all, bool vote, const void* code);
    warp_meeting meet(unsigned mask, std::uint64_t value, const void* code);
    unsigned meet_at_line(int line);

    // Lets every other thread have a turn first.
    void give_way();

    [[noreturn]] void abandon();

private:
    // Each live lane is in one of the sets below `live`, unless it is the one that is running.
    struct warp {
        unsigned live = 0;
        unsigned unstarted = 0;
        unsigned ready = 0;
        unsigned meeting = 0;
        unsigned converging = 0;
        unsigned at_barrier = 0;
        std::array<std::uint64_t, warp_size> offered = {};
        // A copy, since one lane may offer its next value before another has read this one.
        std::array<std::uint64_t, warp_size> agreed = {};
    };

    struct thread {
        uint3 index = {};
        unsigned fiber = 0;
        unsigned mask = 0;  // the lanes that it waits for, and then those that came
        int line = 0;
        const void* code = nullptr;
    };

    // These run on fibers.
    [[noreturn]] void work(unsigned fiber);
    void switch_to(unsigned next);
    void pause();

    // These run between turns.
    void run_warp(unsigned number);
    void resume(unsigned fiber);
    unsigned idle_fiber();
    bool complete_meetings(unsigned number);
    bool complete_convergence(unsigned number);
    void release_barrier();
    [[noreturn]] void diagnose_stuck_warp(unsigned number) const;
    [[noreturn]] void diagnose_barrier(unsigned waiting, unsigned other) const;

    const kernel_launch* launch_ = nullptr;
    unsigned thread_count_ = 0;
    unsigned warp_count_ = 0;
    unsigned current_ = 0;
    unsigned current_warp_ = 0;
    unsigned current_fiber_ = 0;
    bool is_abandoned_ = false;

    block_effort effort_;

    bool barrier_needs_all_ = false;
    int barrier_votes_ = 0;
    int barrier_result_ = 0;

    unsigned fiber_count_ = 0;
    unsigned idle_count_ = 0;
    std::array<unsigned, max_block_size> idle_ = {};
    std::array<thread, max_block_size> threads_ = {};
    std::array<warp, max_block_size / warp_size> warps_ = {};
};

inline constinit block_runner the_block;

// Calls visit(lane) for each lane in `lanes`, in ascending order.
template <typename Visit>
void for_each_lane(unsigned lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

}  // namespace sim
