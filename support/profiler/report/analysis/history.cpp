#include "report/analysis/history.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <tuple>
#include <utility>

#include "report/analysis/namesakes.hpp"

namespace report {
namespace {

// A source file's line, without its indentation or its comment.
std::string code_at(const trace::frame& where) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(where.file, ignored)) return "";
    std::ifstream file(where.file);
    std::string line;
    for (int number = 0; number < where.line; ++number) {
        if (!std::getline(file, line)) return "";
    }
    line.erase(std::min(line.find("  //"), line.size()));
    line.erase(line.find_last_not_of(" \t\r") + 1);
    return line.erase(0, line.find_first_not_of(" \t"));
}

// These files, and the helpers in a tuned copy, only pass a call on, so their caller says more.
bool is_own(const trace::frame& each) {
    const std::string path = "/" + each.file;
    for (const char* part : {"/support/libraries/memory/", "/support/course/workbook/",
                             "/support/libraries/workload/", "/modules/lane_buffer.hpp"}) {
        if (path.find(part) != std::string::npos) return false;
    }
    return !each.function.starts_with("simtune::");
}

std::string name_for(const trace::allocation& made, const place& where) {
    std::string name = made.name;
    if (name.empty())
        name = where.file.empty() ? "allocation " + std::to_string(made.id)
                                  : "memory from " + where.label();
    const bool is_elsewhere = made.kind == trace::memory_kind::device && made.device != 0;
    return is_elsewhere ? name + " on GPU " + std::to_string(made.device) : name;
}

class reader {
public:
    reader(std::span<const trace::record> records, const std::string& within) {
        for (const trace::record& each : records) {
            if (const auto* site = std::get_if<trace::site>(&each)) learn(*site);
            if (const auto* launch = std::get_if<trace::kernel>(&each))
                kernels_[launch->call.id] = launch;
            if (const auto* freed = std::get_if<trace::release>(&each))
                release_calls_[freed->allocation] = freed->call.id;
            if (const auto* used = std::get_if<trace::usage>(&each))
                remote_bytes_[used->during] += used->remote_bytes;
            const auto* range = std::get_if<trace::range>(&each);
            if (range != nullptr && !within.empty() && range->name.starts_with(within))
                windows_.push_back(range);
        }
        is_whole_ = within.empty();
        for (const trace::record& each : records) {
            is_shown_ = true;
            std::visit([&](const auto& record) { read(record); }, each);
            if (is_shown_) made_.totals.add(each);
        }
    }

    history finish() {
        if (!windows_.empty()) {
            made_.start_ns = windows_.front()->call.start_ns;
            made_.end_ns = windows_.back()->call.end_ns;
            double seconds = 0;
            for (const trace::range* each : windows_)
                seconds += 1e-9 * (each->call.end_ns - each->call.start_ns);
            if (made_.totals.modelled_seconds) made_.totals.modelled_seconds = seconds;
        }
        if (made_.totals.timed_seconds() != made_.totals.modelled_seconds) leave_out_set_up();
        std::ranges::stable_sort(made_.events, {}, [](const event& each) {
            return std::pair(each.burst, each.start_ns);
        });
        namesakes_.tell_apart(made_);
        infer_the_rest(made_);
        return std::move(made_);
    }

private:
    // Where an allocation lies within its array.
    struct slot {
        std::size_t array = 0;
        trace::extent bytes = {};
    };

    // Making the input and checking the results can take far longer than the work that is timed.
    void leave_out_set_up() {
        made_.start_ns = made_.totals.clock_start_ns.value_or(0);
        made_.end_ns = made_.totals.clock_stop_ns.value_or(made_.end_ns);
        for (const event& each : made_.events) {
            if (!each.is_shown) continue;
            if (each.kind != event_kind::kernel && each.kind != event_kind::faults &&
                !each.is_transfer())
                continue;
            made_.start_ns = std::min(made_.start_ns, each.start_ns);
            made_.end_ns = std::max(made_.end_ns, each.end_ns);
        }
    }

    void learn(const trace::site& site) {
        sites_[site.id] = site.frames;
        place_of_site_[site.id] = place_among(site.frames);
    }

    std::size_t place_among(std::span<const trace::frame> frames) {
        if (frames.empty()) return 0;
        const auto own = std::ranges::find_if(frames, is_own);
        const trace::frame& chosen = own != frames.end() ? *own : frames.front();
        const auto [entry, is_new] =
            place_of_line_.try_emplace({chosen.file, chosen.line}, made_.places.size());
        if (is_new)
            made_.places.push_back({std::filesystem::path(chosen.file).filename(), chosen.line,
                                    code_at(chosen), chosen.file});
        return entry->second;
    }

    // Queued work belongs to the window in which it was submitted, and host code to that of its
    // time.
    bool is_in_window(std::uint64_t call, std::uint64_t time_ns) const {
        return is_whole_ || std::ranges::any_of(windows_, [&](const trace::range* each) {
                   return call != 0 ? call > each->call.id && call <= each->last_call
                                    : time_ns >= each->call.start_ns && time_ns < each->call.end_ns;
               });
    }

    event& add(event_kind kind, const trace::call& call) {
        is_shown_ = is_in_window(call.id, call.start_ns);
        return made_.events.emplace_back(event{.kind = kind,
                                               .start_ns = call.start_ns,
                                               .end_ns = std::max(call.start_ns, call.end_ns),
                                               .place = place_of_site_[call.site],
                                               .lane = call.stream,
                                               .burst = 2 * call_count_,
                                               .is_shown = is_shown_});
    }

    event& add_call(event_kind kind, const trace::call& call) {
        ++call_count_;
        return add(kind, call);
    }

    // A call's sums follow its record, mixed with those of the host code that came after it.
    event& add_sum(event_kind kind, const trace::call& during, std::uint32_t allocation) {
        event& sum = add(kind, during);
        sum.burst += during.id == 0 ? 1 : 0;
        sum.array = slots_[allocation].array;
        if (kernels_.contains(during.id)) sum.name = kernels_[during.id]->name;
        return sum;
    }

    void cover(event& covering, std::uint32_t allocation, trace::extent bytes) {
        const slot& held = slots_[allocation];
        covering.array = held.array;
        if (held.array != 0)
            covering.extents.push_back({held.bytes[0] + bytes[0], held.bytes[0] + bytes[1]});
    }

    void read(const trace::header& first) { made_.header = first; }
    void read(const trace::footer& last) { made_.end_ns = last.elapsed_ns; }
    void read(const trace::diagnosis& mistake) {
        made_.problems.insert(made_.problems.begin(), mistake.message);
    }

    void read(const trace::failure& failed) {
        ++call_count_;
        if (!is_in_window(failed.call.id, 0)) return;
        const std::string where = made_.places[place_of_site_[failed.call.site]].label();
        made_.problems.push_back(failed.function + " returned " + failed.error +
                                 (where.empty() ? "" : " at " + where));
    }

    std::size_t array_for(const trace::allocation& made) {
        const std::span<const trace::frame> frames = sites_[made.call.site];
        const std::size_t first = made.name_frame < frames.size() ? made.name_frame : 0;
        const std::size_t named_at = place_among(frames.subspan(first));
        namesakes::origin source = {.site = made.name.empty() ? made.call.site : 0};
        for (std::size_t i = first; i < frames.size(); ++i) {
            if (is_own(frames[i])) source.places.push_back(place_among(frames.subspan(i)));
        }
        const array wanted = {name_for(made, made_.places[named_at]), made.kind, made.device,
                              named_at};
        return namesakes_.array_for(made_, wanted, source, alive_count_);
    }

    void read(const trace::allocation& made) {
        event& birth = add_call(event_kind::allocation, made.call);
        const std::size_t index = array_for(made);
        array& joined = made_.arrays[index];

        // A buffer that is made anew in each round stays in one place on the page map.
        std::size_t& alive = alive_count_[index];
        std::uint64_t& end = alive_end_[index];
        if (alive++ == 0) end = 0;
        const auto reused = free_slots_.extract({index, made.size_bytes});
        const bool can_reuse = !reused.empty() && reused.mapped() + made.size_bytes <= end;
        const std::uint64_t start =
            can_reuse ? reused.mapped() : std::exchange(end, end + made.size_bytes);
        slots_[made.id] = {index, {start, start + made.size_bytes}};
        if (is_alive_in_window(made)) {
            ++joined.count;
            joined.size_bytes = std::max(joined.size_bytes, end);
        }
        cover(birth, made.id, {0, made.size_bytes});
    }

    void read(const trace::release& freed) {
        event& death = add_call(event_kind::release, freed.call);
        const slot& held = slots_[freed.allocation];
        const std::uint64_t size_bytes = held.bytes[1] - held.bytes[0];
        cover(death, freed.allocation, {0, size_bytes});
        free_slots_.emplace(std::pair(held.array, size_bytes), held.bytes[0]);
        if (--alive_count_[held.array] == 0) {
            free_slots_.erase(free_slots_.lower_bound({held.array, 0}),
                              free_slots_.lower_bound({held.array + 1, 0}));
        }
    }

    void read(const trace::kernel& launch) {
        add_call(event_kind::kernel, launch.call).name = launch.name;
        if (is_shown_) made_.kernels.add(launch);
    }
    void read(const trace::fill& filled) {
        add_call(event_kind::fill, filled.call).size_bytes = filled.target.size_bytes;
        made_.arrays[slots_[filled.target.allocation].array].writes.insert(2 * call_count_);
    }

    void read(const trace::range& range) {
        event& marked = add_call(event_kind::range, range.call);
        marked.name = range.name;
        marked.lane = range.call.thread;
    }

    // A copy is known by its array on the GPU, since ordinary host memory has no name.
    void read(const trace::copy& copied) {
        event& moved = add_call(event_kind::copy, copied.call);
        made_.arrays[slots_[copied.destination.allocation].array].writes.insert(moved.burst);
        const bool is_download = copied.to == trace::cpu;
        const trace::span& named = is_download ? copied.source : copied.destination;
        cover(moved, named.allocation, {named.offset_bytes, named.offset_bytes + named.size_bytes});
        moved.from = copied.from;
        moved.to = copied.to;
        moved.size_bytes = copied.size_bytes;
        moved.count = 1;
        moved.cost_ns = moved.end_ns - moved.start_ns;
        moved.is_pageable = (is_download ? copied.destination_kind : copied.source_kind) ==
                            trace::memory_kind::pageable;
    }

    void read(const trace::paging& paged) {
        event& moved = add_sum(event_kind::paging,
                               {paged.during, paged.site, 0, 0, paged.time_ns, paged.end_ns},
                               paged.allocation);
        for (const trace::extent& each : paged.extents) cover(moved, paged.allocation, each);
        moved.from = paged.from;
        moved.to = paged.to;
        moved.size_bytes = paged.size_bytes;
        moved.count = paged.transfers;
        moved.cause = paged.cause;
        moved.effect = paged.effect;
        moved.cost_ns = paged.cost_ns;
        // One allocation of an array may bring another along.
        if (slots_[paged.culprit].array != moved.array) moved.culprit = slots_[paged.culprit].array;
    }

    void read(const trace::faults& taken) {
        event& stall = add_sum(event_kind::faults,
                               {taken.during, taken.site, 0, 0, taken.time_ns, taken.end_ns},
                               taken.allocation);
        stall.to = taken.processor;
        stall.count = taken.count;
        stall.cost_ns = taken.cost_ns;
    }

    void read(const trace::touch& touched) {
        // It follows a fault, so it may be at the very end of a window, but never at its start.
        const std::uint64_t time_ns = std::max<std::uint64_t>(touched.time_ns, 1) - 1;
        add_sum(event_kind::touch, {0, touched.site, 0, 0, time_ns}, touched.allocation).to =
            trace::cpu;
    }

    void read(const trace::driver_event& noted) {
        constexpr std::array names = {"Thrashing", "Throttling", "Remote maps"};
        event& marked = add_sum(event_kind::driver, {0, 0, 0, 0, noted.time_ns, noted.end_ns},
                                noted.allocation);
        marked.name = names.at(static_cast<std::size_t>(noted.kind));
        marked.size_bytes = noted.size_bytes;
    }

    void read(const trace::usage& used) {
        array& memory = made_.arrays[slots_[used.allocation].array];
        const std::size_t burst = 2 * call_count_ + (used.during == 0 ? 1 : 0);
        (used.during == 0 ? memory.host_uses : memory.gpu_uses).insert(burst);
        if (used.pages_written != 0) memory.writes.insert(burst);
        if (used.during == 0) return;
        const trace::call call =
            kernels_.contains(used.during) ? kernels_[used.during]->call : trace::call{used.during};
        event& use = add_sum(event_kind::usage, call, used.allocation);
        use.size_bytes = used.read_bytes + used.written_bytes;
        use.count = used.remote_bytes;
        if (use.count != 0 && kernels_.contains(used.during) &&
            kernels_[used.during]->limit == trace::limit::remote_access) {
            use.cost_ns =
                1.0 * (use.end_ns - use.start_ns) * use.count / remote_bytes_[used.during];
        }
    }

    // Any other call still ends a stretch of host code.
    template <typename Record>
    void read(const Record& other) {
        if constexpr (requires { other.call; }) ++call_count_;
    }

    bool is_alive_in_window(const trace::allocation& made) const {
        const auto freed = release_calls_.find(made.id);
        return windows_.empty() || std::ranges::any_of(windows_, [&](const trace::range* each) {
                   return made.call.id <= each->last_call &&
                          (freed == release_calls_.end() || freed->second > each->call.id);
               });
    }

    history made_;
    std::vector<const trace::range*> windows_;
    bool is_whole_ = true;
    bool is_shown_ = true;  // of the record that is being read
    std::size_t call_count_ = 0;

    std::map<std::uint64_t, const trace::kernel*> kernels_;
    std::map<std::pair<std::string, int>, std::size_t> place_of_line_;
    std::map<std::uint32_t, std::size_t> place_of_site_;
    std::map<std::uint32_t, std::span<const trace::frame>> sites_;
    std::map<std::uint32_t, std::uint64_t> release_calls_;  // by allocation
    std::map<std::uint64_t, std::uint64_t> remote_bytes_;   // by launch
    namesakes namesakes_;
    std::map<std::uint32_t, slot> slots_;
    std::map<std::size_t, std::size_t> alive_count_;
    std::map<std::size_t, std::uint64_t> alive_end_;
    // By array and size.
    std::multimap<std::pair<std::size_t, std::uint64_t>, std::uint64_t> free_slots_;
};

}  // namespace

history history_of(std::span<const trace::record> records, const std::string& within) {
    return reader(records, within).finish();
}

}  // namespace report
