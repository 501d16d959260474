// One launch, from its start to its record in the trace.
#pragma once

#include <optional>

#include "simulator/executor/checks.hpp"
#include "simulator/executor/grid.hpp"
#include "simulator/executor/precedents.hpp"

namespace sim {

// All of this needs the machine's lock.
class kernel_run {
public:
    kernel_run(std::shared_ptr<const kernel_launch> launch, stream& target);

    // Returns true if it has ended, and false if it is suspended. Either way, what it has done so
    // far has been judged, and other work may run.
    bool advance(std::uint64_t patience);

private:
    bool run_threads(std::uint64_t patience);
    void resume();
    grid::outcome run_and_judge(std::uint64_t patience);
    void take_counts();
    void settle();
    void record();

    const std::shared_ptr<const kernel_launch> launch_;
    operation work_;
    std::uint64_t upload_ns_ = 0;
    launch_checks checks_;
    std::optional<grid> grid_;
    launch_counts counts_;
    operation::traffic used_ = {};
};

}  // namespace sim
