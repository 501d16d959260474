#include "workbook/grading/observation.hpp"

#include <algorithm>
#include <cstdio>

#include "trace/summary.hpp"
#include "workbook/driver/report.hpp"
#include "workbook/grading/text.hpp"

namespace grading {
namespace {

constexpr std::uint64_t small_array_bytes = 4 << 10;

std::string journey_of(const movement& moved) {
    const std::string place = moved.to == trace::cpu ? "the host"
                              : moved.to == 0        ? "the GPU"
                                                     : "GPU " + std::to_string(moved.to);
    switch (moved.why) {
        case cause::copy:
            return "copied to " + place + " at ";
        case cause::fault:
            return "moved to " + place + " by faults at ";
        case cause::prefetch:
            return "prefetched to " + place + " at ";
        case cause::eviction:
            return "evicted to " + place + " to make room at ";
        case cause::access_counter:
            return "moved to " + place + " after much remote use at ";
        case cause::launch:
            break;
    }
    return "moved to " + place + " by the launch at ";
}

cause cause_of(trace::paging_cause why) {
    if (why == trace::paging_cause::prefetch) return cause::prefetch;
    if (why == trace::paging_cause::eviction) return cause::eviction;
    if (why == trace::paging_cause::access_counter) return cause::access_counter;
    return why == trace::paging_cause::launch ? cause::launch : cause::fault;
}

// A student does not know what the checker calls the memory that their code has given it.
void keep_students_name(trace::allocation& made, const trace::site& site,
                        const std::string& source_name) {
    const bool is_in_source =
        made.name_frame < site.frames.size() &&
        ("/" + site.frames[made.name_frame].file).ends_with("/" + source_name);
    if (!made.inner_name.empty() && (!is_in_source || made.name.empty()))
        made.name = made.inner_name;
}

bool is_opening_mark(const trace::record& record) {
    const auto* range = std::get_if<trace::range>(&record);
    return range != nullptr && range->name == driver::opening_mark;
}

// A function may return as soon as it has queued its kernels and copies.
std::uint64_t end_of_work(const observation& seen, std::uint64_t return_ns) {
    std::uint64_t end_ns = return_ns;
    for (const trace::record& each : seen.records) {
        if (const auto* launch = std::get_if<trace::kernel>(&each))
            end_ns = std::max(end_ns, launch->call.end_ns);
        if (const auto* copy = std::get_if<trace::copy>(&each))
            end_ns = std::max(end_ns, copy->call.end_ns);
    }
    return end_ns;
}

}  // namespace

std::string line_of(const trace::site& site, const std::string& source_name) {
    std::string innermost;
    for (const trace::frame& each : site.frames) {
        const std::string file = each.file.substr(each.file.rfind('/') + 1);
        std::string line = file + ":" + std::to_string(each.line);
        if (file == source_name) return line;
        const bool passes_on =
            each.file.find("support/course/workbook/") != line.npos || file == "cuda_12_or_13.hpp";
        if (innermost.empty() && !passes_on) innermost = line;
    }
    return innermost.empty() ? "an unknown line" : innermost;
}

traffic traffic::where(const std::function<bool(const movement&)>& keep) const {
    traffic kept;
    for (const movement& each : movements) {
        if (keep(each)) kept.movements.push_back(each);
    }
    return kept;
}

traffic traffic::to_gpu() const {
    return where([](const movement& each) { return each.to != trace::cpu; });
}

traffic traffic::to_host() const {
    return where([](const movement& each) { return each.to == trace::cpu; });
}

traffic traffic::by(cause why) const {
    return where([&](const movement& each) { return each.why == why; });
}

traffic traffic::of_arrays_from(std::uint64_t size_bytes) const {
    return where([&](const movement& each) { return each.array_bytes >= size_bytes; });
}

std::uint64_t traffic::size_bytes() const {
    std::uint64_t sum = 0;
    for (const movement& each : movements) sum += each.size_bytes;
    return sum;
}

std::string traffic::describe(std::size_t max_lines) const {
    std::map<std::string, std::uint64_t> sums;
    for (const movement& each : movements) {
        // Pages move whole, so a small array is charged for far more than it holds.
        const bool is_padded = each.why != cause::copy && each.allocation != 0 &&
                               each.size_bytes > 2 * each.array_bytes &&
                               each.array_bytes < small_array_bytes;
        const char* padding = is_padded ? " and the unused space around it " : " ";
        sums[" of " + each.array + padding + journey_of(each) + each.line + ".\n"] +=
            each.size_bytes;
    }
    std::multimap<std::uint64_t, std::string, std::greater<>> by_size;
    for (const auto& [words, sum] : sums) by_size.emplace(sum, words);

    std::string text;
    for (const auto& [sum, words] : by_size) {
        if (max_lines-- == 0) return text + "(and smaller amounts)\n";
        text += size_text(sum) + words;
    }
    return text;
}

traffic observation::moved() const {
    traffic found;
    const auto add = [&](std::uint32_t id, const auto& moved, cause why, std::uint32_t site) {
        if (moved.from == moved.to) return;
        found.movements.push_back({id, name(id), allocated_bytes(id), moved.from, moved.to, why,
                                   moved.size_bytes, line(site)});
    };
    for (const trace::copy& each : all<trace::copy>()) {
        // A copy is known by its array on the GPU, since ordinary host memory has no name.
        const trace::span& named = each.to == trace::cpu ? each.source : each.destination;
        add(named.allocation, each, cause::copy, each.call.site);
    }
    for (const trace::paging& each : all<trace::paging>()) {
        if (is_transfer(each.effect)) add(each.allocation, each, cause_of(each.cause), each.site);
    }
    return found;
}

std::uint64_t observation::remote_bytes(std::uint64_t from_bytes) const {
    std::uint64_t sum = 0;
    for (const trace::usage& each : all<trace::usage>())
        sum += allocated_bytes(each.allocation) >= from_bytes ? each.remote_bytes : 0;
    return sum;
}

const std::vector<trace::usage>& observation::usage_of(const trace::kernel& launch) const {
    static const std::vector<trace::usage> none;
    const auto found = facts->kernel_usage.find(launch.call.id);
    return found != facts->kernel_usage.end() ? found->second : none;
}

std::string observation::line(std::uint32_t site) const {
    return facts->lines.contains(site) ? facts->lines.at(site) : "an unknown line";
}

std::string observation::name(std::uint32_t allocation) const {
    if (allocation == 0) return "ordinary host memory";
    const trace::allocation& made = facts->allocations.at(allocation);
    return made.name.empty() ? "the memory from " + line(made.call.site) : "`" + made.name + "`";
}

std::string observation::subject(const trace::kernel& launch) const {
    return "Kernel " + launch.name + ", launched at " + line(launch.call.site) + ",";
}

std::uint64_t observation::allocated_bytes(std::uint32_t allocation) const {
    return allocation == 0 ? 0 : facts->allocations.at(allocation).size_bytes;
}

std::uint32_t observation::array(const std::string& name) const {
    for (const trace::usage& used : all<trace::usage>()) {
        if (used.allocation == 0) continue;
        const trace::allocation& made = facts->allocations.at(used.allocation);
        if (made.name == name && line(made.call.site).starts_with("driver.")) return made.id;
    }
    return 0;
}

std::vector<observation> observations_in(const std::vector<trace::record>& records,
                                         const std::string& source_name) {
    const auto facts = std::make_shared<run_facts>();
    std::vector<observation> found;
    std::multimap<std::uint32_t, std::uint32_t> named_at;  // by site, the allocations of helpers
    for (auto at = records.begin(); at != records.end(); ++at) {
        if (const auto* made = std::get_if<trace::allocation>(&*at)) {
            facts->allocations[made->id] = *made;
            if (made->name_frame != 0) named_at.emplace(made->call.site, made->id);
        } else if (const auto* stream = std::get_if<trace::stream>(&*at)) {
            facts->streams[stream->id] = *stream;
        } else if (const auto* site = std::get_if<trace::site>(&*at)) {
            facts->lines[site->id] = line_of(*site, source_name);
            if (!site->frames.empty()) facts->innermost_files[site->id] = site->frames[0].file;
            for (auto [id, end] = named_at.equal_range(site->id); id != end; ++id)
                keep_students_name(facts->allocations[id->second], *site, source_name);
        } else if (const auto* used = std::get_if<trace::usage>(&*at)) {
            if (used->during != 0) facts->kernel_usage[used->during].push_back(*used);
        }
        const auto* range = std::get_if<trace::range>(&*at);
        observation seen = {.facts = facts};
        if (range == nullptr || std::sscanf(range->name.c_str(), driver::range_format, &seen.trial,
                                            &seen.size, &seen.rounds) != 3) {
            continue;
        }
        if (const std::size_t colon = range->name.find(": "); colon != std::string::npos)
            seen.about = range->name.substr(colon + 2);
        auto first = at;
        while (first != records.begin() && !is_opening_mark(first[-1])) --first;
        seen.records.assign(first, at);
        trace::summary marks;
        for (const trace::range& each : seen.all<trace::range>()) marks.add(each);
        seen.modelled_ns = marks.clock_stop_ns.value_or(end_of_work(seen, range->call.end_ns)) -
                           marks.clock_start_ns.value_or(range->call.start_ns);
        found.push_back(std::move(seen));
    }
    return found;
}

}  // namespace grading
