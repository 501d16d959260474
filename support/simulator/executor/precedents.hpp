// Programs repeat a launch in order to time it. What a launch does depends only on its kernel, its
// arguments and the memory that it uses. So if all of those are as they were for an earlier launch,
// its *precedent*, no thread has to run: the same bytes are stored, and the same footprints and
// counts go on to the ordering checks, the pager and the time model.
//
// Memory is compared byte for byte, so it does not matter who has written to it meanwhile.
// All of this needs the machine's lock.
#pragma once

#include <map>

#include "simulator/executor/checks.hpp"
#include "simulator/executor/meter.hpp"

namespace sim {

// What is counted while a launch's threads run, besides its footprints.
struct launch_counts {
    launch_meter meter;
    launch_effort effort = {};
    std::uint64_t shared_bytes = 0;  // of each block
    std::uint64_t grid_barrier_count = 0;
    std::uint32_t writers = 0;
    std::uint32_t shared_writers = 0;
    std::map<std::uint32_t, std::uint32_t> block_writers = {};  // by allocation
};

namespace precedents {

// If the launch has one, leaves memory, `work` and `counts` as its threads would have.
bool follow(const kernel_launch& launch, operation& work, launch_counts& counts);

// For the running launch, once it has ended and been judged, before its accesses are settled.
// Keeps it if that is safe, and looks worth the time and the memory.
void offer(const launch_counts& counts);

// For a change to something that kernels use and that is not in memory, such as a texture object.
void forget_all();

}  // namespace precedents
}  // namespace sim
