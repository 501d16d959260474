// The host's time and the streams', as a replay keeps them. It is a simpler timeline than the
// simulator's: all host threads take turns on one clock.
#pragma once

#include <algorithm>

#include "simulator/paging/costs.hpp"
#include "simulator/timing/call_costs.hpp"
#include "tune/search/recording.hpp"

namespace tune {

class clocks {
public:
    clocks(const recording& run, const sim::call_costs& costs) : run_(run), costs_(costs) {}

    std::uint64_t host_ns = 0;

    // When new work could start.
    std::uint64_t ready_ns(stream_key stream) {
        return std::max<std::uint64_t>(host_ns + costs_.signal_ns, caught_up_ns(stream));
    }

    // Returns when it ends.
    std::uint64_t book(const stream_work& work, std::uint64_t duration_ns);

    // In an idle stream, it holds the host until its last block has started.
    void prefetch(stream_key stream, sim::engine engine, std::uint64_t transfers_ns,
                  const paging::costs& prices);

    void follow(const ordering& call);
    std::uint64_t end_ns() const { return std::max(host_ns, all_ns_); }

private:
    struct stream_state {
        std::uint64_t end_ns = 0;
        sim::engine last_engine = sim::engine::none;
        std::uint64_t blocking_end_ns = 0;  // for a legacy stream, of all that it waits for
    };

    stream_state& legacy_of(stream_key stream) {
        return streams_[legacy_stream(run_.device_of(stream))];
    }
    std::uint64_t caught_up_ns(stream_key stream);
    void wait_until(std::uint64_t time_ns);

    const recording& run_;
    const sim::call_costs& costs_;
    std::map<stream_key, stream_state> streams_;
    std::map<std::uint32_t, std::uint64_t> events_ns_;
    std::map<std::pair<int, sim::engine>, sim::resource> engines_;
    std::uint64_t all_ns_ = 0;
    std::uint64_t branches_ns_ = 0;
};

}  // namespace tune
