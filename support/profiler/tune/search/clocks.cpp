#include "tune/search/clocks.hpp"

namespace tune {

std::uint64_t clocks::caught_up_ns(stream_key stream) {
    const stream_state& own = streams_[stream];
    if (stream < 0) return std::max(own.end_ns, own.blocking_end_ns);
    return std::max(own.end_ns, run_.is_blocking(stream) ? legacy_of(stream).end_ns : 0);
}

std::uint64_t clocks::book(const stream_work& work, std::uint64_t duration_ns) {
    stream_state& own = streams_[work.stream];
    std::uint64_t start_ns = ready_ns(work.stream);
    if (work.engine == sim::engine::none) {
        own.end_ns = start_ns + duration_ns;
    } else {
        if (std::exchange(own.last_engine, work.engine) != work.engine)
            start_ns = std::max<std::uint64_t>(start_ns, own.end_ns + costs_.engine_change_ns);
        own.end_ns =
            engines_[{work.device, work.engine}].book(start_ns, duration_ns, work.share).end_ns;
    }
    if (run_.is_blocking(work.stream)) {
        std::uint64_t& blocking_ns = legacy_of(work.stream).blocking_end_ns;
        blocking_ns = std::max(blocking_ns, own.end_ns);
    }
    if (work.is_branch) branches_ns_ = own.end_ns;
    all_ns_ = std::max(all_ns_, own.end_ns);
    return own.end_ns;
}

void clocks::prefetch(stream_key stream, sim::engine engine, std::uint64_t transfers_ns,
                      const paging::costs& prices) {
    const bool is_idle = caught_up_ns(stream) <= host_ns + costs_.signal_ns;
    const std::uint64_t end_ns = book({stream, run_.device_of(stream), engine},
                                      transfers_ns + (transfers_ns != 0 ? prices.prefetch_ns : 0));
    const std::uint64_t last_block_ns = prices.transfer_ns(paging::block_bytes);
    if (is_idle && transfers_ns > last_block_ns)
        host_ns = std::max(host_ns, end_ns - last_block_ns);
}

void clocks::wait_until(std::uint64_t time_ns) {
    host_ns = std::max<std::uint64_t>(host_ns, std::max(time_ns, branches_ns_) + costs_.signal_ns);
}

void clocks::follow(const ordering& call) {
    using enum trace::order_kind;
    if (call.kind == record_event) {
        events_ns_[call.event] = ready_ns(call.stream);
    } else if (call.kind == stream_waits_for_event) {
        streams_[call.stream].end_ns = std::max(caught_up_ns(call.stream), events_ns_[call.event]);
    } else if (call.kind == host_waits_for_device) {
        wait_until(all_ns_);
    } else {
        wait_until(call.event != 0 ? events_ns_[call.event] : caught_up_ns(call.stream));
    }
}

}  // namespace tune
