// Queues a module's kernels and fills with one call, as a CUDA graph.
//
// Every launch takes a lock in the driver, so with small batches it is the launches that limit the
// throughput, however many threads make them. A graph is recorded once, with its arguments, and can
// be launched again for as long as those stay the same. They do, since the steps are given
// capacities and read the counts on the device.
#pragma once

#include <functional>
#include <memory>
#include <type_traits>

#include "pixeltrack/modules/batch_plan.hpp"
#include "pixeltrack/modules/workspace.hpp"

namespace pixeltrack {

class launch_graph {
public:
    // Has the effect of queue_steps(), which may only launch and fill. What it queues must follow
    // from the plan's room and event count, the addresses in the workspace, and that of `input`.
    void run(const batch_plan& plan, const workspace::turn& turn, const void* input,
             const std::function<void()>& queue_steps);

private:
    void record(cudaStream_t stream, const std::function<void()>& queue_steps);

    struct shape {
        std::uint32_t event_count = 0;
        list_sizes room;
        std::uint64_t workspace_version = 0;
        const void* input = nullptr;

        bool operator==(const shape&) const = default;
    };

    struct destroy {
        void operator()(cudaGraphExec_t graph) const { cudaGraphExecDestroy(graph); }
    };

    shape shape_;
    int repeat_count_ = 0;
    std::unique_ptr<std::remove_pointer_t<cudaGraphExec_t>, destroy> graph_;
};

}  // namespace pixeltrack
