// The rules on what crossed the bus.

#include <tuple>

#include "workbook/grading/grading.hpp"

namespace grading {
namespace {

// Rounded sizes read better, unless they hide the difference.
std::pair<std::string, std::string> contrast(std::uint64_t a_bytes, std::uint64_t b_bytes) {
    if (size_text(a_bytes) == size_text(b_bytes)) return {bytes_text(a_bytes), bytes_text(b_bytes)};
    return {size_text(a_bytes), size_text(b_bytes)};
}

}  // namespace

void require_at_most(const traffic& moved, std::uint64_t limit_bytes, const std::string& headline,
                     const std::string& advice) {
    const auto [limit, observed] = contrast(limit_bytes, moved.size_bytes());
    require(moved.size_bytes() <= limit_bytes,
            {headline, limit_bytes == 0 ? limit : "at most " + limit, observed,
             moved.describe() + advice});
}

void require_no_growth(const traffic& shorter, const traffic& longer, const std::string& headline,
                       const std::string& advice) {
    const auto key_of = [](const movement& each) {
        return std::tuple(each.line, each.array, each.to, each.why);
    };
    std::map<decltype(key_of({})), movement> added;
    for (const movement& each : longer.movements) {
        const auto [entry, is_new] = added.try_emplace(key_of(each), each);
        if (!is_new) entry->second.size_bytes += each.size_bytes;
    }
    for (const movement& each : shorter.movements) {
        const auto entry = added.find(key_of(each));
        if (entry == added.end()) continue;
        entry->second.size_bytes -= std::min(entry->second.size_bytes, each.size_bytes);
    }
    traffic growing;
    for (const auto& [key, each] : added) {
        if (each.size_bytes > 0) growing.movements.push_back(each);
    }
    const auto [before, after] = contrast(shorter.size_bytes(), longer.size_bytes());
    require(
        longer.size_bytes() <= shorter.size_bytes(),
        {headline, "the same traffic when the loop runs twice as long", before + ", then " + after,
         "The longer run added:\n" + growing.to_host().describe() + growing.to_gpu().describe() +
             advice});
}

void require_no_copies(const observation& seen, const std::string& advice) {
    const std::vector<trace::copy> copies = seen.all<trace::copy>();
    std::string details = seen.moved().by(cause::copy).describe();
    if (details.empty() && !copies.empty()) {
        details = seen.line(copies[0].call.site) + " copies " + size_text(copies[0].size_bytes) +
                  " of " + seen.name(copies[0].source.allocation) + ".\n";
    }
    require(copies.empty(), {"the program copies by hand", "no copy calls",
                             count_text(copies.size()), details + advice});
}

void require_no_faults(const observation& seen, side where, std::uint64_t from_bytes,
                       const std::string& advice) {
    std::map<std::pair<std::uint32_t, std::string>, std::uint64_t> counts;
    std::uint64_t total = 0;
    for (const trace::faults& each : seen.all<trace::faults>()) {
        if ((each.processor == trace::cpu) != (where == side::host)) continue;
        if (seen.allocated_bytes(each.allocation) < from_bytes) continue;
        counts[{each.allocation, seen.line(each.site)}] += each.count;
        total += each.count;
    }
    const traffic on_demand = (where == side::host ? seen.moved().to_host() : seen.moved().to_gpu())
                                  .by(cause::fault)
                                  .of_arrays_from(from_bytes);
    std::string details;
    for (const auto& entry : counts) {
        const auto& place = entry.first;
        const std::uint64_t moved_bytes =
            on_demand
                .where([&](const movement& each) {
                    return each.allocation == place.first && each.line == place.second;
                })
                .size_bytes();
        details += place.second + " took " + counted(entry.second, "fault") + " on " +
                   seen.name(place.first) + ", which moved " +
                   (moved_bytes == 0 ? "nothing: pages only had to be created or mapped"
                                     : size_text(moved_bytes)) +
                   ".\n";
    }
    require(total == 0, {where == side::host ? "the host faulted" : "a kernel faulted", "0 faults",
                         count_text(total) + ", moving " + size_text(on_demand.size_bytes()),
                         details + advice});
    if (where == side::host) require_prefetches_awaited(seen, from_bytes);
}

std::string partial_hints(const observation& seen) {
    std::map<std::pair<std::uint32_t, trace::hint_kind>, std::uint64_t> covered_bytes;
    for (const trace::hint& each : seen.all<trace::hint>()) {
        covered_bytes[{each.target.allocation, each.kind}] += each.target.size_bytes;
    }
    std::string text;
    bool is_a_quarter = false;
    for (const trace::hint& each : seen.all<trace::hint>()) {
        const std::uint64_t whole_bytes = seen.allocated_bytes(each.target.allocation);
        const auto entry = covered_bytes.extract({each.target.allocation, each.kind});
        if (entry.empty() || entry.mapped() >= whole_bytes) continue;
        text += seen.line(each.call.site) +
                (each.kind == trace::hint_kind::prefetch ? " prefetched " : " gave advice on ") +
                bytes_text(entry.mapped()) + "; " + seen.name(each.target.allocation) + " holds " +
                count_text(whole_bytes) + ".\n";
        is_a_quarter |= entry.mapped() == whole_bytes / 4;
    }
    return text + (is_a_quarter ? "Is that size in elements or in bytes?\n" : "");
}

}  // namespace grading
