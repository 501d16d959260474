// Each lane has its own copy of this oneTBB flow graph, round which one token travels:
//
//   start --> beam spot --+
//     ^  \--> clusters ---+--> hits --> tracks --> vertices --> (wait) --> fetch
//     |                                                                     | |
//     +------------------------ storage grew, or the batch was too busy ----+ |
//     +------------------------ report <-- (wait) <---------------------------+
//
// A module only queues work. At a (wait) the token leaves the graph until the GPU sends it back,
// and the thread is free to serve another lane. But being woken takes over 100 microseconds, so if
// every lane has a thread to itself, that thread simply waits.

#include "pixeltrack/scheduler/scheduler.hpp"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <list>

#include "pixeltrack/data/limits.hpp"

namespace pixeltrack {
namespace {

namespace flow = oneapi::tbb::flow;
using token = flow::continue_msg;

struct event_range {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

// Hands out the job's events, a batch at a time, to whichever lane asks.
class event_source {
public:
    explicit event_source(const job& work) : work_(work) {}

    std::optional<event_range> next() {
        if (work_.time_limit && clock::now() - started_ >= *work_.time_limit) return {};
        const std::uint64_t first = next_.fetch_add(work_.batch_size);
        if (first >= work_.event_count) return {};
        return event_range{first,
                           std::min<std::uint64_t>(work_.batch_size, work_.event_count - first)};
    }

    std::uint64_t started_count() const { return std::min(next_.load(), work_.event_count); }

private:
    using clock = std::chrono::steady_clock;
    const job& work_;
    clock::time_point started_ = clock::now();
    std::atomic<std::uint64_t> next_ = 0;
};

class lane_graph {
public:
    lane_graph(flow::graph& graph, lane& worker, const job& work, event_source& source,
               result_sink& sink, bool has_own_thread)
        : graph_(graph),
          lane_(worker),
          work_(work),
          source_(source),
          sink_(sink),
          has_own_thread_(has_own_thread) {
        flow::make_edge(beam_spot_, hits_);
        flow::make_edge(clusters_, hits_);
        flow::make_edge(hits_, tracks_);
        flow::make_edge(tracks_, vertices_);
        flow::make_edge(vertices_, wait_for_modules_);
        flow::make_edge(wait_for_modules_, fetch_);
        flow::make_edge(wait_for_transfer_, report_);
    }

    void begin() { start_.try_put({}); }

private:
    using node = flow::continue_node<token>;
    using wait_node = flow::async_node<token, token>;

    void start() {
        if (pending_.empty()) {
            const auto fresh = source_.next();
            if (!fresh) return;
            pending_.push_back(*fresh);
        }
        if (work_.skip_modules) return finish_batch();

        const event_range batch = pending_.back();
        events_.resize(batch.count);
        for (std::uint64_t i = 0; i < batch.count; ++i) {
            events_[i] = &work_.events[(batch.first + i) % work_.events.size()];
        }
        is_too_busy_ = false;
        unless_too_busy([&] { lane_.start(events_); });
        beam_spot_.try_put({});
        clusters_.try_put({});
    }

    void fetch() {
        lane_.wait();
        bool fetching = false;
        unless_too_busy([&] { fetching = lane_.fetch_results(); });
        if (fetching) {
            wait_for_transfer_.try_put({});
        } else if (is_too_busy_) {
            split_or_refuse();
        } else {
            start_.try_put({});
        }
    }

    void report() {
        lane_.wait();
        const event_range batch = pending_.back();
        for (std::size_t i = 0; i < batch.count; ++i) sink_.finished(batch.first + i, lane_, i);
        finish_batch();
    }

    void finish_batch() {
        pending_.pop_back();
        start_.try_put({});
    }

    // Halving finds the one event to blame, if there is one, and lets all the others through.
    void split_or_refuse() {
        const event_range batch = pending_.back();
        if (batch.count == 1) {
            sink_.refused(batch.first, too_busy_reason_);
            return finish_batch();
        }
        const std::uint64_t half = batch.count / 2;
        pending_.back() = {batch.first + half, batch.count - half};
        pending_.push_back({batch.first, half});
        start_.try_put({});
    }

    template <class function>
    void unless_too_busy(function action) {
        if (is_too_busy_) return;
        try {
            action();
        } catch (const too_busy& error) {
            too_busy_reason_ = error.what();
            is_too_busy_ = true;
        }
    }

    node calling(void (lane_graph::*action)()) {
        return {graph_, [this, action](token) { (this->*action)(); }};
    }

    node running(module_id module) {
        return {graph_, [this, module](token) { unless_too_busy([&] { lane_.run(module); }); }};
    }

    wait_node waiting() {
        return {graph_, flow::unlimited, [this](token, wait_node::gateway_type& gateway) {
                    if (has_own_thread_) {
                        gateway.try_put({});
                        return;
                    }
                    gateway.reserve_wait();  // the graph is not idle while the token is away
                    try {
                        lane_.when_done([&gateway] {
                            gateway.try_put({});
                            gateway.release_wait();
                        });
                    } catch (...) {
                        gateway.release_wait();
                        throw;
                    }
                }};
    }

    flow::graph& graph_;
    lane& lane_;
    const job& work_;
    event_source& source_;
    result_sink& sink_;
    bool has_own_thread_;

    std::vector<event_range> pending_;  // the last is the batch in the lane
    std::vector<const raw_event*> events_;
    std::atomic<bool> is_too_busy_ = false;
    std::string too_busy_reason_;

    node start_ = calling(&lane_graph::start);
    node beam_spot_ = running(module_id::beam_spot);
    node clusters_ = running(module_id::clusters);
    node hits_ = running(module_id::hits);
    node tracks_ = running(module_id::tracks);
    node vertices_ = running(module_id::vertices);
    wait_node wait_for_modules_ = waiting();
    node fetch_ = calling(&lane_graph::fetch);
    wait_node wait_for_transfer_ = waiting();
    node report_ = calling(&lane_graph::report);
};

}  // namespace

std::uint64_t run_job(const job& work, std::span<const std::unique_ptr<lane>> lanes,
                      result_sink& sink) {
    using oneapi::tbb::global_control;
    const global_control allowance(global_control::max_allowed_parallelism, work.thread_count);
    event_source source(work);

    oneapi::tbb::task_arena(static_cast<int>(work.thread_count)).execute([&] {
        flow::graph graph;
        std::list<lane_graph> lane_graphs;  // a list, since nodes must never move
        for (const auto& worker : lanes)
            lane_graphs.emplace_back(graph, *worker, work, source, sink,
                                     lanes.size() <= work.thread_count);
        for (lane_graph& each : lane_graphs) each.begin();
        graph.wait_for_all();
    });
    return source.started_count();
}

}  // namespace pixeltrack
