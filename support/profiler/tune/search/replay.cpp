#include "tune/search/replay.hpp"

#include "simulator/paging/service.hpp"
#include "tune/search/clocks.hpp"

namespace tune {
namespace {

using paging::page_bytes;
using paging::page_range;
using paging::pages_per_block;

// Moving a page, or taking a step, is about so many times the work of finding one in place.
constexpr std::uint64_t effort_of_a_change = 8;

// That source/helpers.cuh asks of the runtime, roughly.
constexpr int questions_for_each_hint = 6;

class player {
public:
    player(const replayer& setting, const plan& changes);

    outcome play(std::span<const step> steps, limits most);

private:
    struct memory {
        bool is_live = false;
        std::uint64_t address = 0;
        std::uint64_t size_bytes = 0;  // with any padding
        page_range recorded = {};
        page_range pages = {};  // which differ from those once a neighbour has been separated
    };

    void take(const script::room_changed& room);
    void take(const birth& born);
    void take(const script::released& freed);
    void take(const host_code& code);
    void take(const given_hint& hint);
    void take(const stream_work& work);
    void take(const ordering& call) { clocks_.follow(call); }
    void take(const passing& passed);

    bool has_lost() const {
        return clocks_.end_ns() > most_.time_ns || result_.moved_bytes > most_.moved_bytes;
    }
    bool is_live(allocation_id id) const { return id < memory_.size() && memory_[id].is_live; }
    std::uint64_t page_of(allocation_id id, std::uint64_t recorded) const;

    std::uint64_t count(std::span<const paging::event> events);
    std::uint64_t fault(int processor, std::uint64_t page, bool is_write, std::uint64_t now_ns);
    void prefetch(page_range pages, int destination, stream_key stream);
    void advise(page_range pages, trace::hint_kind kind, int processor);
    void make(const change& made, const binding& bound);
    std::uint64_t serve_kernel(const stream_work& work, std::uint64_t start_ns);

    const replayer& setting_;
    const paging::costs& costs_ = setting_.paging_costs;
    const plan& changes_;
    paging::model model_;
    paging::layout layout_{model_};
    clocks clocks_;
    std::vector<memory> memory_;
    limits most_;
    outcome result_;
};

player::player(const replayer& setting, const plan& changes)
    : setting_(setting),
      changes_(changes),
      model_({setting.run.machine.is_coherent}),
      clocks_(setting.run, setting.call_costs) {
    if (!setting.run.allocations.empty())
        memory_.resize(setting.run.allocations.rbegin()->first + 1);
    result_.effort = memory_.size();
}

outcome player::play(std::span<const step> steps, limits most) {
    most_ = most;
    for (const step& next : steps) {
        if (has_lost()) break;
        clocks_.host_ns += next.after_ns;
        std::visit([&](const auto& action) { take(action); }, next.action);
        result_.effort += effort_of_a_change;
    }
    result_.time_ns = clocks_.end_ns();
    result_.is_broken_off = has_lost();
    return result_;
}

// Returns how long they take.
std::uint64_t player::count(std::span<const paging::event> events) {
    for (const paging::event& each : events) {
        result_.effort += effort_of_a_change * each.pages.count;
        if (!trace::is_transfer(each.what)) continue;
        result_.moved_bytes += each.pages.count * page_bytes;
        if (each.why == paging::cause::eviction)
            result_.evicted_bytes += each.pages.count * page_bytes;
    }
    model_.take_notices();
    return costs_.duration_ns(events);
}

// --- Allocations ---

void player::take(const script::room_changed& room) {
    model_.set_capacity(room.device, room.block_count);
    count(model_.take_events());
}

void player::take(const birth& born) {
    const script::allocated& made = born.made;
    const std::uint64_t size_bytes = changes_.contains({born.place, action::separate})
                                         ? std::max(made.size_bytes, paging::block_bytes)
                                         : made.size_bytes;
    const std::uint64_t address =
        layout_.add(size_bytes, made.is_variable ? made.model_address % page_bytes
                                                 : layout_.next_offset_in_page(size_bytes));
    memory_[made.allocation] = {born.is_followed, address, size_bytes,
                                pages_around(made.model_address, made.size_bytes),
                                pages_around(address, made.size_bytes)};
    if (size_bytes != made.size_bytes) clocks_.host_ns += setting_.call_costs.mapping_ns;
    result_.effort += pages_per_block + size_bytes / page_bytes;
}

void player::take(const script::released& freed) {
    memory& old = memory_[freed.allocation];
    old.is_live = false;
    if (old.size_bytes != setting_.run.allocations.at(freed.allocation).size_bytes)
        clocks_.host_ns += setting_.call_costs.mapping_ns;
    layout_.remove(old.address, old.size_bytes);
}

// An allocation that has moved within its page may have gained or lost one. Its two ends matter
// most, since they are what it shares.
std::uint64_t player::page_of(allocation_id id, std::uint64_t recorded) const {
    const memory& each = memory_[id];
    const std::uint64_t index = recorded - each.recorded.first;
    const bool is_last = index != 0 && index + 1 == each.recorded.count;
    return each.pages.first +
           (is_last ? each.pages.count - 1 : std::min(index, each.pages.count - 1));
}

// --- Accesses ---

// Returns how long it takes.
std::uint64_t player::fault(int processor, std::uint64_t page, bool is_write,
                            std::uint64_t now_ns) {
    ++result_.effort;
    model_.set_time(now_ns);
    if (model_.state(page).allows(processor, is_write)) return 0;
    const bool is_first_touch = model_.state(page).holders == 0;
    const paging::service served =
        paging::serve_alone(model_, costs_, processor, {page, is_write}, now_ns);
    count(served.events);
    result_.effort += pages_per_block;
    result_.fault_ns += is_first_touch ? 0 : served.end_ns - served.start_ns;
    return served.end_ns - served.start_ns;
}

void player::take(const host_code& code) {
    for (const auto& [after_ns, touch] : code.touches) {
        if (has_lost()) break;
        clocks_.host_ns += after_ns;
        clocks_.host_ns += fault(paging::cpu, page_of(touch.allocation, touch.page), touch.is_write,
                                 clocks_.host_ns);
    }
}

void player::take(const stream_work& work) {
    const std::uint64_t start_ns = clocks_.ready_ns(work.stream);
    std::uint64_t delay_ns = 0;
    if (work.is_kernel) {
        delay_ns = serve_kernel(work, start_ns);
    } else {
        for (const script::page_used& each : work.uses) {
            delay_ns += fault(each.processor, page_of(each.allocation, each.page), each.is_write,
                              start_ns + delay_ns);
        }
    }
    clocks_.book(work, work.duration_ns + delay_ns);
}

// As pager::serve_launch does. Returns how much longer the kernel takes.
std::uint64_t player::serve_kernel(const stream_work& work, std::uint64_t start_ns) {
    const auto is_local = [&](std::uint64_t page) {
        return (model_.state(page).holders & paging::only(work.device)) != 0;
    };
    result_.effort += work.uses.size();
    // A kernel that has waited for the host may have seen an allocation freed meanwhile.
    if (!std::ranges::all_of(work.uses,
                             [&](const auto& each) { return is_live(each.allocation); }) ||
        std::ranges::all_of(work.uses, [&](const script::page_used& each) {
            const std::uint64_t page = page_of(each.allocation, each.page);
            return is_local(page) && model_.state(page).allows(work.device, each.is_write);
        }))
        return 0;

    std::vector<paging::visit> visits = work.visits;
    for (paging::visit& each : visits)
        each.page = page_of(work.uses[each.tag].allocation, each.page);
    result_.effort += effort_of_a_change * visits.size();
    std::vector<bool> is_remote(work.uses.size());
    const std::uint64_t stall_ns =
        paging::serve_launch(model_, costs_, work.device, visits, work.pace, start_ns,
                             [&](const paging::passage& passed) {
                                 for (const paging::visit& each : passed.visits) {
                                     if (!is_local(each.page)) is_remote[each.tag] = true;
                                 }
                                 count(passed.served.events);
                                 result_.effort += passed.faulted.empty() ? 0 : pages_per_block;
                             });
    result_.fault_ns += stall_ns;
    constexpr std::uint64_t request_bytes = 128;
    for (std::size_t i = 0; i < work.uses.size(); ++i) {
        if (!is_remote[i]) continue;
        const script::page_used& used = work.uses[i];
        const std::uint64_t used_bytes = used.read_bytes + used.written_bytes;
        result_.moved_bytes += used_bytes;
        result_.remote_bytes += used_bytes;
        model_.count_remote_use(work.device, page_of(used.allocation, used.page),
                                (used_bytes + request_bytes - 1) / request_bytes);
    }
    const std::uint64_t remote_ns = work.remote_ns(is_remote, setting_.remote_bytes_per_ns);
    model_.set_time(start_ns + stall_ns + work.duration_ns);
    model_.serve_counters(work.device);
    return stall_ns + remote_ns + count(model_.take_events());
}

// --- Hints, at the costs of api/hints.cpp ---

void player::prefetch(page_range pages, int destination, stream_key stream) {
    model_.prefetch(pages, destination);
    result_.effort += pages.count;
    clocks_.prefetch(stream,
                     destination == paging::cpu ? sim::engine::download : sim::engine::upload,
                     count(model_.take_events()), costs_);
}

void player::advise(page_range pages, trace::hint_kind kind, int processor) {
    clocks_.host_ns += model_.advise(pages, kind, processor) * costs_.host_page_ns;
    clocks_.host_ns += count(model_.take_events());
    result_.effort += effort_of_a_change * pages.count;
}

// The call itself is in the host's recorded time.
void player::take(const given_hint& hint) {
    const script::hinted& asked = hint.asked;
    const std::uint64_t first = page_of(asked.allocation, asked.pages.first);
    const page_range pages = {first, page_of(asked.allocation, asked.pages.end() - 1) + 1 - first};
    if (changes_.contains({hint.place, action::remove_hint})) {
        clocks_.host_ns -= std::min(clocks_.host_ns, costs_.hint_call_ns);
    } else if (asked.kind == trace::hint_kind::prefetch) {
        prefetch(pages, asked.processor, hint.stream);
    } else {
        advise(pages, asked.kind, asked.processor);
    }
}

void player::make(const change& made, const binding& bound) {
    if (is_live(bound.holder)) {
        clocks_.host_ns +=
            fault(paging::cpu, page_of(bound.holder, bound.holder_page), false, clocks_.host_ns);
    }
    clocks_.host_ns += questions_for_each_hint * setting_.call_costs.cheap_call_ns;
    const memory& hinted = memory_[bound.allocation];
    // A size that is asked for includes the padding.
    const page_range pages = pages_around(
        hinted.address + bound.offset_bytes,
        setting_.targets[made.target].size.empty() ? hinted.size_bytes : bound.size_bytes);

    for (const advice_call& call : calls_for(made.action, setting_.run.machine.is_coherent)) {
        clocks_.host_ns += costs_.hint_call_ns;
        advise(pages, call.kind, call.is_for_host ? paging::cpu : bound.device);
    }
    if (made.action < action::prefetch_to_gpu) return;
    clocks_.host_ns += costs_.hint_call_ns;
    prefetch(pages, made.action == action::prefetch_to_host ? paging::cpu : bound.device,
             bound.stream);
}

void player::take(const passing& passed) {
    std::set<stream_key> awaited;
    for (auto each = changes_.lower_bound({passed.place, action{}});
         each != changes_.end() && each->place == passed.place && each->has_target(); ++each) {
        const binding& bound = setting_.targets[each->target].bindings[passed.index];
        if (!is_live(bound.allocation)) continue;
        make(*each, bound);
        if (each->waits) awaited.insert(bound.stream);
    }
    for (const stream_key stream : awaited)
        clocks_.follow({trace::order_kind::host_waits_for_stream, stream, 0});
}

}  // namespace

outcome replayer::play(std::span<const step> steps, const plan& changes, limits most) const {
    return player(*this, changes).play(steps, most);
}

}  // namespace tune
