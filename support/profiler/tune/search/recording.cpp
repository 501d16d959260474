#include "tune/search/recording.hpp"

#include <algorithm>
#include <fstream>

namespace tune {
namespace {

class reader {
public:
    explicit reader(recording& run) : run_(run) {}

    void take(const script::step& next) {
        waiting_ns_ += next.host_ns;
        std::visit([&](const auto& action) { read(action); }, next.action);
    }

private:
    template <typename Action>
    Action& add(Action action) {
        run_.steps.push_back({std::exchange(waiting_ns_, 0), std::move(action)});
        return std::get<Action>(run_.steps.back().action);
    }

    void read(const script::began& machine) { run_.machine = machine; }
    void read(const script::room_changed& room) { add(room); }
    void read(const script::stream_made& made) { run_.streams[made.stream] = made; }
    void read(const script::released& freed) { add(freed); }
    void read(const script::page_used& used) { work_.uses.push_back(used); }
    void read(const script::priced& price) { work_.prices.push_back(price); }
    void read(const script::retired& place) { run_.passes.erase(place.place); }
    void read(const script::seen& value) { open_pass_->values.push_back(value); }

    void read(const script::allocated& made) {
        run_.allocations[made.allocation] = made;
        add(birth{made, std::exchange(last_place_, no_place)});
    }

    void read(const script::touched& page) {
        auto* code =
            run_.steps.empty() ? nullptr : std::get_if<host_code>(&run_.steps.back().action);
        if (code == nullptr) code = &add(host_code{});
        code->touches.push_back({std::exchange(waiting_ns_, 0), page});
    }

    void read(const script::hinted& asked) {
        add(given_hint{asked, std::exchange(last_place_, no_place)});
        is_prefetching_ = asked.kind == trace::hint_kind::prefetch;
    }

    void read(paging::visit made) {
        made.tag += earlier_use_count_;
        work_.visits.push_back(made);
    }

    // A kernel that has waited for the host comes in several parts.
    void read(const script::paced& part) {
        work_.is_kernel = true;
        work_.pace = part.pace;
        earlier_use_count_ = work_.uses.size();
    }

    void read(const script::worked& done) {
        if (std::exchange(is_prefetching_, false)) {
            std::get<given_hint>(run_.steps.back().action).stream = run_.key_of(done.stream);
            return;
        }
        stream_work& work = add(std::exchange(work_, {}));
        earlier_use_count_ = 0;
        work.is_branch = !run_.streams.contains(done.stream);
        work.stream = work.is_branch ? legacy_stream(done.device) : run_.key_of(done.stream);
        work.device = done.device;
        work.engine = done.engine;
        work.share = done.share;
        const bool was_remote = std::ranges::any_of(work.uses, &script::page_used::is_remote);
        work.duration_ns =
            was_remote && !work.prices.empty() ? work.prices.front().local_ns : done.duration_ns;
        work.visits = paging::in_order_of_time(std::move(work.visits), work.pace);
    }

    void read(const script::ordered& call) {
        add(ordering{call.kind, run_.key_of(call.stream), call.event});
    }

    void read(const script::probed& where) {
        std::vector<pass>& passes = run_.passes[where.place];
        add(passing{where.place, static_cast<std::uint32_t>(passes.size())});
        open_pass_ = &passes.emplace_back(pass{run_.steps.size() - 1, where.device, {}});
        last_place_ = where.place;
    }

    recording& run_;
    std::uint64_t waiting_ns_ = 0;
    stream_work work_;
    std::uint32_t earlier_use_count_ = 0;
    bool is_prefetching_ = false;
    std::uint32_t last_place_ = no_place;
    pass* open_pass_ = nullptr;
};

stream_work with_only(const stream_work& work, const std::vector<bool>& is_kept) {
    stream_work part = {work.stream, work.device,    work.engine,    work.duration_ns,
                        work.share,  work.is_kernel, work.is_branch, work.pace};
    std::vector<std::uint32_t> tags(work.uses.size());
    for (std::size_t i = 0; i < work.uses.size(); ++i) {
        tags[i] = part.uses.size();
        if (is_kept[work.uses[i].allocation]) part.uses.push_back(work.uses[i]);
    }
    if (part.uses.empty()) return part;
    part.prices = work.prices;
    for (paging::visit made : work.visits) {
        if (!is_kept[work.uses[made.tag].allocation]) continue;
        made.tag = tags[made.tag];
        part.visits.push_back(made);
    }
    return part;
}

}  // namespace

// Each allocation costs its price, in proportion to the bytes that were not in place.
std::uint64_t stream_work::remote_ns(const std::vector<bool>& is_remote,
                                     double bytes_per_ns) const {
    std::map<allocation_id, std::pair<double, double>> remote_and_all_bytes;
    std::uint64_t remote_bytes = 0;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const std::uint64_t used_bytes = uses[i].read_bytes + uses[i].written_bytes;
        auto& [remote, all] = remote_and_all_bytes[uses[i].allocation];
        all += used_bytes + 1;
        if (!is_remote[i]) continue;
        remote += used_bytes + 1;
        remote_bytes += used_bytes;
    }
    double priced_ns = 0;
    for (const script::priced& each : prices) {
        const auto [remote, all] = remote_and_all_bytes[each.allocation];
        if (remote != 0) priced_ns += remote / all * (1.0 * each.remote_ns - each.local_ns);
    }
    // The prices come from a sample, which may have missed an allocation.
    return std::max({0.0, priced_ns, remote_bytes / 2.0 / bytes_per_ns - duration_ns});
}

stream_key recording::key_of(std::uint32_t stream) const {
    const auto found = streams.find(stream);
    if (found == streams.end()) return legacy_stream(0);
    return found->second.is_legacy ? legacy_stream(found->second.device) : stream;
}

bool recording::are_ordered(stream_key one, stream_key other) const {
    return one == other || (std::min(one, other) < 0 && is_blocking(std::max(one, other)));
}

recording read_recording(const std::filesystem::path& file) {
    std::ifstream input(file, std::ios::binary);
    if (!input) throw std::runtime_error("the program left no recording");
    recording run;
    reader steps(run);
    std::uint64_t count = 0;
    for (script::step next; input.read(reinterpret_cast<char*>(&next), sizeof next); ++count)
        steps.take(next);
    run.is_cut_short = count >= script::max_step_count;
    return run;
}

std::vector<step> steps_with_only(const recording& run, const allocation_set& kept) {
    std::vector<bool> is_kept(run.allocations.empty() ? 0 : run.allocations.rbegin()->first + 1);
    for (const allocation_id each : kept) is_kept[each] = true;

    std::vector<step> steps;
    std::uint64_t waiting_ns = 0;
    const auto keep = [&](auto action) {
        steps.push_back({std::exchange(waiting_ns, 0), std::move(action)});
    };
    const auto takes_room = [&](allocation_id id) {
        return is_kept[id] || paging::is_packed(run.allocations.at(id).size_bytes);
    };
    for (const step& next : run.steps) {
        waiting_ns += next.after_ns;
        std::visit(
            overloaded{[&](const birth& each) {
                           const allocation_id id = each.made.allocation;
                           if (takes_room(id)) keep(birth{each.made, each.place, is_kept[id]});
                       },
                       [&](const script::released& each) {
                           if (takes_room(each.allocation)) keep(each);
                       },
                       [&](const given_hint& each) {
                           if (is_kept[each.asked.allocation]) keep(each);
                       },
                       [&](const stream_work& each) { keep(with_only(each, is_kept)); },
                       [&](const host_code& code) {
                           host_code part;
                           for (const auto& [after_ns, page] : code.touches) {
                               waiting_ns += after_ns;
                               if (is_kept[page.allocation])
                                   part.touches.push_back({std::exchange(waiting_ns, 0), page});
                           }
                           if (!part.touches.empty()) steps.push_back({0, std::move(part)});
                       },
                       [&](const auto& other) { keep(other); }},
            next.action);
    }
    return steps;
}

}  // namespace tune
