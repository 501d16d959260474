// The rules on what was allocated and released.

#include "workbook/grading/grading.hpp"

namespace grading {
namespace {

std::string kind_text(trace::memory_kind kind) {
    if (kind == trace::memory_kind::managed) return "managed memory";
    if (kind == trace::memory_kind::device) return "device memory";
    return kind == trace::memory_kind::pinned ? "pinned host memory" : "ordinary host memory";
}

void require_handles_destroyed(const observation& seen, trace::handle_kind kind) {
    std::map<std::uint32_t, std::uint32_t> live_sites;
    for (const trace::handle& each : seen.all<trace::handle>()) {
        if (each.kind != kind) continue;
        if (each.is_destroyed) {
            live_sites.erase(each.id);
        } else {
            live_sites[each.id] = each.call.site;
        }
    }
    if (live_sites.empty()) return;
    const bool is_stream = kind == trace::handle_kind::stream;
    const std::string noun = is_stream ? "stream" : "event";
    require(false,
            {(is_stream ? "a " : "an ") + noun + " leaked", "every " + noun + " is destroyed",
             count_text(live_sites.size()) + " left",
             "The first is created at " + seen.line(live_sites.begin()->second) +
                 ". Release it with " + (is_stream ? "cudaStreamDestroy." : "cudaEventDestroy.")});
}

}  // namespace

void require_allocations(const observation& seen, trace::memory_kind kind, std::uint64_t from_bytes,
                         const std::string& advice) {
    for (const trace::allocation& each : seen.all<trace::allocation>()) {
        require(each.kind == kind || each.size_bytes < from_bytes,
                {seen.name(each.id) + " is the wrong kind of memory", kind_text(kind),
                 kind_text(each.kind),
                 seen.line(each.call.site) + " allocated its " + size_text(each.size_bytes) +
                     ".\n" + advice});
    }
}

void require_no_more_allocations(const observation& smaller, const observation& larger,
                                 const std::string& headline, const std::string& expected,
                                 const std::string& advice) {
    const std::size_t count = smaller.all<trace::allocation>().size();
    const std::vector<trace::allocation> made = larger.all<trace::allocation>();
    if (made.empty()) return;
    require(made.size() <= count,
            {headline, expected, count_text(count) + ", then " + count_text(made.size()),
             "The last is " + size_text(made.back().size_bytes) + " at " +
                 larger.line(made.back().call.site) + ". " + advice});
}

void require_no_leaks(const observation& seen) {
    std::map<std::uint32_t, trace::allocation> live;
    for (const trace::allocation& each : seen.all<trace::allocation>()) {
        if (!each.is_variable) live[each.id] = each;
    }
    for (const trace::release& each : seen.all<trace::release>()) live.erase(each.allocation);
    if (live.empty()) {
        require_handles_destroyed(seen, trace::handle_kind::stream);
        require_handles_destroyed(seen, trace::handle_kind::event);
        require_no_host_leaks();
        return;
    }

    std::uint64_t leaked_bytes = 0;
    for (const auto& [id, each] : live) leaked_bytes += each.size_bytes;
    const trace::allocation& first = live.begin()->second;
    require(false, {"memory leaked", "every allocation is freed",
                    count_text(live.size()) + " left, holding " + size_text(leaked_bytes),
                    "Nothing frees " + seen.name(first.id) + ", allocated at " +
                        seen.line(first.call.site) + "."});
}

}  // namespace grading
