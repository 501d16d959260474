// Adds up the GPU's time in each step, from events recorded between them. With several lanes the
// steps overlap, and each seems slower than it is.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "memory/stream.hpp"
#include "pixeltrack/scheduler/step_times.hpp"

namespace pixeltrack {

class step_timer {
public:
    step_timer(bool enabled, cudaStream_t stream) : enabled_(enabled), stream_(stream) {}

    bool is_enabled() const { return enabled_; }

    // The work queued from here on belongs to this step, until the next begins.
    void begin(std::string_view step) {
        if (!enabled_) return;
        if (events_.size() == steps_.size()) events_.emplace_back();
        events_[steps_.size()].record(stream_);
        steps_.push_back(step);
    }

    void end() { begin({}); }

    // Call when the stream is idle, after an end().
    void collect() {
        for (std::size_t i = 0; i + 1 < steps_.size(); ++i) {
            add_time(totals_, steps_[i], events_[i + 1].seconds_since(events_[i]));
        }
        steps_.clear();
    }

    step_times take_totals() { return std::exchange(totals_, {}); }

private:
    bool enabled_;
    cudaStream_t stream_;
    std::vector<memory::event> events_;
    std::vector<std::string_view> steps_;
    step_times totals_;
};

}  // namespace pixeltrack
