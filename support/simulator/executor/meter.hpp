// Counts a launch's work as a GPU's warps would do it, and has it timed.
//
// Instructions and atomics are counted for every thread. What an access costs is judged from a
// sample of blocks, since looking at each would take several times as long as running it.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "simulator/executor/kernel.hpp"
#include "simulator/executor/request_costs.hpp"
#include "simulator/machine/counted_work.hpp"
#include "simulator/machine/script.hpp"
#include "simulator/timing/kernel_time.hpp"

namespace sim {

// A block's own counts. Those of a block that waits for another stay with it meanwhile.
struct block_meter {
    std::array<critical_path, max_block_size / warp_size> warps = {};  // in this stretch
    critical_path path = {};
    double instructions = 0;
    std::uint64_t sample_room = 0;  // how many more of its accesses are wanted
};

class launch_meter {
public:
    explicit launch_meter(const kernel_launch& launch);

    // --- While it runs ---

    void start(block_meter& block, std::uint64_t number);
    void enter(block_meter& block);
    void end_stretch();  // at a barrier
    void end_block();

    void end_turn(unsigned thread) {
        const unsigned lane_bit = 1U << thread % warp_size;
        if (thread / warp_size != warp_ || (lanes_ & lane_bit) != 0)
            begin_round(thread / warp_size);
        lanes_ |= lane_bit;
        // Most lanes do the same as the first.
        const auto take = [](std::uint64_t& most, std::uint64_t own) {
            if (own > most) [[unlikely]]
                most = own;
        };
#pragma GCC unroll 16
        for (unsigned i = 0; i < counted_work::path_count; ++i)
            take(most_.paths[i], cudasim_work.paths[i]);
        take(most_.doubles, cudasim_work.doubles);
        take(most_.specials, cudasim_work.specials);
        take(most_accesses_, accesses_in_turn);
        cudasim_work.clear();
        if (the_turn_log.count != 0) sample_turn();
    }

    void count_atomic(const access& made, update how);

    // --- Afterwards, in this order ---

    void stop(bool has_ended);

    // As if every warp had all its lanes.
    double instruction_count() const {
        return warp_size * work_.issued.instructions;
    }

    // From the pages that it used, before their faults are served.
    launch_pace pace(const operation& work, const launch_effort& effort,
                     std::uint64_t shared_bytes);
    kernel_time time(const operation::traffic& used, int device) const;

    // For the script: what it would cost to reach each managed allocation across the bus.
    std::vector<script::priced> remote_prices() const;

    trace::requests requests() const {
        return {costs_.loaded_bytes(), costs_.loaded_sectors(), colliding_atomics_};
    }

private:
    // A round is one turn of each lane of a warp.
    void begin_round(unsigned warp);
    void sample_turn();

    kernel_work work_;
    block_meter* block_ = nullptr;
    std::uint64_t sample_gap_;  // in blocks

    unsigned warp_ = 0;
    unsigned lanes_ = 0;  // that have had their turn
    counted_work most_;   // that any of them did
    std::uint64_t most_accesses_ = 0;

    request_builder builder_;
    request_costs costs_;
    std::vector<std::uint32_t> atomics_by_slice_;

    // Only of memory that could be across the bus.
    struct line_atomics {
        const allocation* memory;
        std::uintptr_t address;
        std::uint32_t count;
    };
    std::unordered_map<std::uintptr_t, line_atomics> atomics_by_line_;

    // Words that share a slot cancel each other's counts, which leaves the commonest in it.
    struct word_count {
        std::uint32_t word = 0;
        std::uint32_t count = 0;
    };
    std::vector<word_count> atomics_by_word_;
    std::uint32_t colliding_atomics_ = 0;
};

}  // namespace sim
