// Runs the threads of one block, on fibers.
//
// A thread runs until it ends or has to wait. One that ends leaves its fiber to the next, so a
// kernel with no barrier needs one fiber and hardly switches. A warp runs as far as it can before
// the next has a turn, and lanes go in ascending order, so every run is the same. A replay has
// warps and lanes in descending order.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "simulator/executor/effort.hpp"
#include "simulator/executor/fibers.hpp"
#include "simulator/executor/kernel.hpp"
#include "simulator/executor/lanes.hpp"
#include "simulator/executor/meter.hpp"
#include "simulator/executor/ordering.hpp"
#include "simulator/executor/shared_memory.hpp"

namespace sim {

// What the lanes of a warp operation brought to it.
struct warp_meeting {
    unsigned lanes;  // those that took part
    const std::array<std::uint64_t, warp_size>& values;
};

class block {
public:
    block(const kernel_launch& launch, bool is_reversed);

    // --- Called by the grid ---

    void start(std::uint64_t number);

    enum class pause_reason {
        ended,
        abandoned,  // a thread has ended the whole kernel
        at_grid_barrier,
        waiting,  // for another block, perhaps, having changed something that others may wait for
        stuck,    // the same, having changed nothing
    };

    // It goes on waiting for `patience` rounds of its threads.
    pause_reason run(std::uint64_t patience);

    // Frees the stacks and shared memory for another block, and takes them back.
    void step_aside();
    void come_back();

    // For a block at the grid's barrier.
    [[noreturn]] void diagnose_absent_block(std::uint64_t absent) const;

    // --- Called by the running thread. `code` is where it stands, for a diagnosis. ---

    std::uint64_t number() const { return number_; }
    unsigned thread_number() const { return current_; }
    std::uint64_t step() const { return effort_.step(current_); }
    unsigned lane() const { return current_ % warp_size; }
    int wait_at_barrier(int line, bool needs_all, bool vote, const void* code);
    void wait_for_grid(int line, const void* code);
    std::uint64_t meet_in_tile(unsigned size, std::uint64_t value, unsigned source,
                               const void* code);
    warp_meeting meet(unsigned mask, std::uint64_t value, const void* code);
    unsigned meet_at_line(int line);

    // Lets every other thread have a turn first.
    void give_way();

    // Code that uses volatile expects other threads to act meanwhile. Taking turns at each such
    // access keeps a warp in step, as reductions written for older GPUs assume.
    void keep_step();

    // For each atomic or volatile access. A thread that only ever finds the same is waiting for
    // another, which needs a turn. Address 0 is for an access that programs seldom wait with.
    void poll(std::uintptr_t address, bool has_changed);

    [[noreturn]] void abandon();

private:
    // Each live lane is in one of the sets below `live`, unless it is running or due.
    struct warp {
        unsigned live = 0;
        unsigned unstarted = 0;
        unsigned ready = 0;
        unsigned meeting = 0;
        unsigned converging = 0;
        unsigned at_barrier = 0;
        unsigned in_tile = 0;
        std::array<std::uint64_t, warp_size> offered = {};
        // A copy, since one lane may offer its next value before another has read this one.
        std::array<std::uint64_t, warp_size> agreed = {};
    };

    struct thread {
        uint3 index = {};
        unsigned fiber = 0;
        unsigned mask =
            0;  // the lanes that it waits for, and then those that came; or a tile's size
        int line = 0;
        const void* code = nullptr;
        const void* last_write = nullptr;  // of its latest turn
        std::uintptr_t polled = 0;
        std::uintptr_t waited_at = 0;
        unsigned accesses_at_poll = 0;
        unsigned poll_weight = 0;
    };

    // A barrier that some threads never came to, though the kernel has no return statement.
    struct short_barrier {
        unsigned waiting;
        const void* code;
        const void* write_before;  // by the one that waited
        unsigned absent;
    };

    // These run on fibers.
    [[noreturn]] void work();
    void switch_to(unsigned next);
    unsigned begin_due_turn();
    void pass_on();
    void end_turn();
    void pause();

    // These run between turns.
    void enter();
    void run_warp(unsigned turn);
    unsigned idle_fiber();
    bool complete_meetings(unsigned number);
    bool complete_convergence(unsigned number);
    bool complete_tiles();
    void release_barrier();

    // These are in divergence.cpp.
    void check_barrier();
    void check_short_barrier() const;
    void check_grid_barrier() const;
    [[noreturn]] void diagnose_stuck_tile(unsigned number) const;
    [[noreturn]] void diagnose_wrong_mask() const;
    [[noreturn]] void diagnose_stuck_warp(unsigned number) const;
    mistake divergent_barrier(unsigned waiting, const void* code, unsigned other,
                              const std::string& deed) const;

    unsigned next_lane(unsigned lanes) const {
        return is_reversed_ ? std::bit_width(lanes) - 1 : first_lane(lanes);
    }
    unsigned warp_at(unsigned turn) const { return is_reversed_ ? warps_.size() - 1 - turn : turn; }
    warp& current_warp() { return warps_[warp_at(warp_turn_)]; }

    const kernel_launch& launch_;
    launch_checks& checks_;
    launch_meter& meter_;
    const bool is_reversed_;
    std::uint64_t number_ = 0;
    std::vector<thread> threads_;
    std::vector<warp> warps_;
    block_order order_;
    block_effort effort_;
    block_meter counts_;

    unsigned current_ = 0;
    unsigned warp_turn_ = 0;
    unsigned due_ = 0;  // that warp's lanes that were ready, and have yet to have their turn
    bool is_abandoned_ = false;
    bool has_waited_ = false;   // in this round
    bool has_changed_ = false;  // since the last round with a wait
    std::uint64_t polls_in_turn_ = 0;

    std::vector<std::uint64_t> tile_values_;  // by thread; empty until a tile has met

    bool barrier_needs_all_ = false;
    bool is_grid_barrier_ = false;
    int barrier_votes_ = 0;
    int barrier_result_ = 0;
    std::vector<int> barrier_lines_;  // of those that the block has passed
    unsigned ended_count_ = 0;        // since the last barrier
    unsigned last_ended_ = 0;         // one that wrote in its last turn, if any did
    std::optional<short_barrier> short_barrier_;

    unsigned fiber_count_ = 0;
    std::vector<unsigned> idle_fibers_;

    // While it has stepped aside.
    fibers::snapshot saved_fibers_;
    shared_memory::snapshot saved_memory_;
};

inline constinit block* running_block = nullptr;

}  // namespace sim
