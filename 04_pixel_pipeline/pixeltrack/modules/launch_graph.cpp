#include "pixeltrack/modules/launch_graph.hpp"

#include "memory/check.hpp"

namespace pixeltrack {
namespace {

// Recording costs as much as several batches' launches, so wait until the shape has settled.
constexpr int repeats_before_recording = 4;

}  // namespace

void launch_graph::run(const batch_plan& plan, const workspace::turn& turn, const void* input,
                       const std::function<void()>& queue_steps) {
    const shape now{plan.event_count, plan.room, turn.version(), input};
    if (now != shape_) {
        shape_ = now;
        repeat_count_ = 0;
        graph_.reset();
    }
    if (!graph_) {
        // The timer's events lie between the steps, and are others for each batch.
        if (plan.timer->is_enabled() || ++repeat_count_ <= repeats_before_recording) {
            return queue_steps();
        }
        record(turn.stream(), queue_steps);
    }
    memory::check(cudaGraphLaunch(graph_.get(), turn.stream()), "launching a graph");
}

void launch_graph::record(cudaStream_t stream, const std::function<void()>& queue_steps) {
    // The default mode would forbid the other lanes' threads to allocate meanwhile.
    memory::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
                  "recording a graph");
    cudaGraph_t recorded = nullptr;
    try {
        queue_steps();
    } catch (...) {
        if (cudaStreamEndCapture(stream, &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
        throw;
    }
    memory::check(cudaStreamEndCapture(stream, &recorded), "recording a graph");

    cudaGraphExec_t executable = nullptr;
    const cudaError_t status = cudaGraphInstantiate(&executable, recorded, 0);
    cudaGraphDestroy(recorded);
    memory::check(status, "preparing a graph");
    graph_.reset(executable);
}

}  // namespace pixeltrack
