#include "simulator/executor/effort.hpp"

#include <algorithm>

#include "simulator/machine/mode.hpp"
#include "trace/record.hpp"

namespace sim {

void block_effort::end_stretch(unsigned thread_count, launch_effort& sum) {
    const mode_scope unwatched(mode::simulator);
    const std::uint64_t most = accesses_[busiest_];
    sum.accesses += total_;
    steps_ += most;
    if (most >= trace::least_lone_steps && total_ < trace::few_threads * most) {
        sum.lone_accesses += most;
        if (most > sum.largest_lone_accesses) {
            sum.largest_lone_accesses = most;
            sum.lone_code = busiest_code_;
        }
    }
    std::fill_n(accesses_.begin(), thread_count, 0);
    total_ = busiest_ = 0;
    busiest_code_ = nullptr;
}

void block_effort::end_block(unsigned thread_count, launch_effort& sum) {
    end_stretch(thread_count, sum);
    sum.block_steps += steps_;
    sum.steps = std::max(sum.steps, std::exchange(steps_, 0));
}

}  // namespace sim
