// The rules on what waits for what, on the cost model's timeline.

#include <algorithm>

#include "workbook/grading/grading.hpp"

namespace grading {
namespace {

std::vector<trace::hint> prefetches_to_gpu(const observation& seen) {
    std::vector<trace::hint> hints = seen.all<trace::hint>();
    std::erase_if(hints, [](const trace::hint& each) {
        return each.kind != trace::hint_kind::prefetch || each.processor == trace::cpu;
    });
    return hints;
}

// For each hint, by the id of its call: the pages of its array that host code used after the call,
// and before any wait had covered it.
std::map<std::uint64_t, std::uint64_t> pages_used_early(const observation& seen) {
    std::map<std::uint64_t, std::uint64_t> pages;
    std::multimap<std::uint64_t, trace::hint> queued;  // by when they end
    for (const trace::record& each : seen.records) {
        if (const auto* hint = std::get_if<trace::hint>(&each)) {
            queued.emplace(hint->call.end_ns, *hint);
        } else if (const auto* order = std::get_if<trace::order>(&each)) {
            const bool is_wait = is_host_wait(*order) ||
                                 order->kind == trace::order_kind::host_polls ||
                                 order->kind == trace::order_kind::host_function;
            if (is_wait) queued.erase(queued.begin(), queued.upper_bound(order->call.end_ns));
        } else if (const auto* used = std::get_if<trace::usage>(&each); used && used->during == 0) {
            for (const auto& [end_ns, early] : queued) {
                if (early.target.allocation != used->allocation) continue;
                std::uint64_t& most = pages[early.call.id];
                most = std::max({most, used->pages_read, used->pages_written});
            }
        }
    }
    return pages;
}

}  // namespace

bool is_host_wait(const trace::order& call) {
    using enum trace::order_kind;
    return call.kind == host_waits_for_event || call.kind == host_waits_for_stream ||
           call.kind == host_waits_for_device;
}

void require_no_wait_between_kernels(const observation& seen, const std::string& advice) {
    const std::vector<trace::kernel> kernels = seen.all<trace::kernel>();
    std::vector<trace::order> waits = seen.all<trace::order>();
    std::erase_if(waits, [&](const trace::order& each) {
        return !is_host_wait(each) || kernels.empty() || each.call.id < kernels.front().call.id ||
               each.call.id > kernels.back().call.id;
    });
    if (waits.empty()) return;
    require(false, {"the host waited while it still had work to submit",
                    "0 waits between the first launch and the last", count_text(waits.size()),
                    "The first is the call at " + seen.line(waits[0].call.site) + ".\n" + advice});
}

void require_overlap(const observation& seen, const std::string& advice) {
    // For each time at which a transfer starts, when the last ends of all that have started.
    std::map<std::uint64_t, std::uint64_t> busy_until_ns = {{0, 0}};
    const auto add = [&](const trace::call& transfer) {
        busy_until_ns[transfer.start_ns] =
            std::max(busy_until_ns[transfer.start_ns], transfer.end_ns);
    };
    for (const trace::hint& each : prefetches_to_gpu(seen)) add(each.call);
    for (const trace::copy& each : seen.all<trace::copy>()) {
        if (each.from != each.to) add(each.call);
    }
    std::uint64_t latest_ns = 0;
    for (auto& [start_ns, end_ns] : busy_until_ns) end_ns = latest_ns = std::max(latest_ns, end_ns);

    const std::vector<trace::kernel> kernels = seen.all<trace::kernel>();
    std::size_t overlapped = 0;
    std::string first_alone;
    for (const trace::kernel& launch : kernels) {
        const bool has_company =
            std::prev(busy_until_ns.lower_bound(launch.call.end_ns))->second > launch.call.start_ns;
        overlapped += has_company;
        if (has_company || !first_alone.empty()) continue;
        const bool is_default = seen.facts->streams.at(launch.call.stream).is_default;
        first_alone = seen.subject(launch) + " ran while the bus was idle" +
                      (is_default ? ". It is in the default stream.\n" : ".\n");
    }
    require(
        overlapped > 0 && 2 * overlapped >= kernels.size(),
        {"transfers and kernels take turns", "at least half of the kernels run during a transfer",
         count_text(overlapped) + " of " + count_text(kernels.size()) + " (modelled)",
         first_alone + advice});
}

// The simulator moves pages as soon as a prefetch is submitted, so a kernel that overtakes one
// takes no fault there, as it would on a GPU. The timeline shows it all the same.
void require_prefetches_first(const observation& seen, std::uint64_t from_bytes,
                              const std::string& advice) {
    std::vector<trace::kernel> kernels = seen.all<trace::kernel>();
    std::ranges::stable_sort(kernels, {},
                             [](const trace::kernel& each) { return each.call.start_ns; });
    // By allocation. Those that have not arrived are in the order in which they will.
    std::map<std::uint32_t, std::multimap<std::uint64_t, trace::hint>> under_way;
    std::map<std::uint32_t, std::uint64_t> arrived_bytes;
    std::map<std::uint32_t, std::uint64_t> used_bytes;
    for (const trace::hint& each : prefetches_to_gpu(seen))
        under_way[each.target.allocation].emplace(each.call.end_ns, each);

    for (const trace::kernel& launch : kernels) {
        for (const trace::usage& used : seen.usage_of(launch)) {
            const std::uint32_t array = used.allocation;
            auto& late = under_way[array];
            while (!late.empty() && late.begin()->first <= launch.call.start_ns)
                arrived_bytes[array] += late.extract(late.begin()).mapped().target.size_bytes;
            const std::uint64_t whole_bytes = seen.allocated_bytes(array);
            used_bytes[array] += std::max(used.read_bytes, used.written_bytes);
            const std::uint64_t needed_bytes = std::min(used_bytes[array], whole_bytes);
            if (whole_bytes < from_bytes || late.empty() || arrived_bytes[array] >= needed_bytes)
                continue;
            require(false, {"a kernel can overtake its prefetch",
                            size_text(needed_bytes) + " of " + seen.name(array) +
                                " there before it starts",
                            size_text(arrived_bytes[array]) + " (modelled)",
                            seen.subject(launch) + " does not wait for the prefetch at " +
                                seen.line(late.begin()->second.call.site) + ".\n" + advice});
        }
    }
}

// The simulator moves pages as soon as a prefetch is submitted, so the host takes no fault there
// when it overtakes one.
void require_prefetches_awaited(const observation& seen, std::uint64_t from_bytes,
                                bool uses_only_those) {
    std::map<std::uint64_t, std::uint64_t> early_pages = pages_used_early(seen);
    std::map<std::uint64_t, std::uint64_t> bytes_by_call;
    for (const trace::paging& each : seen.all<trace::paging>()) {
        if (is_transfer(each.effect)) bytes_by_call[each.during] += each.size_bytes;
    }
    for (const trace::hint& each : seen.all<trace::hint>()) {
        if (each.kind != trace::hint_kind::prefetch || each.processor != trace::cpu) continue;
        const std::uint64_t whole_bytes = seen.allocated_bytes(each.target.allocation);
        const std::uint64_t moved_bytes = bytes_by_call[each.call.id];
        if (whole_bytes < from_bytes || moved_bytes == 0) continue;
        // The trace does not say which pages were used. It is a mistake only if there are more of
        // them than the rest of the array has, with a part of a page at each end.
        const std::uint64_t other_pages =
            (whole_bytes - std::min(moved_bytes, whole_bytes)) / page_bytes + 2;
        require(early_pages[each.call.id] <= (uses_only_those ? 0 : other_pages),
                {"the host can overtake its prefetch",
                 "a wait before the host uses " + seen.name(each.target.allocation), "none",
                 "The prefetch at " + seen.line(each.call.site) +
                     " is only queued, so on a GPU the host could get there first, and "
                     "fault.\nWait for it first."});
    }
}

// The simulator attaches at once, where CUDA only queues the change.
void require_attachments_awaited(const observation& seen) {
    std::map<std::uint64_t, std::uint64_t> early_pages = pages_used_early(seen);
    for (const trace::hint& each : seen.all<trace::hint>()) {
        if (each.kind != trace::hint_kind::attach_host &&
            each.kind != trace::hint_kind::attach_single)
            continue;
        require(early_pages[each.call.id] == 0,
                {"the host can overtake the attachment",
                 "a wait before the host uses " + seen.name(each.target.allocation), "none",
                 "The attachment at " + seen.line(each.call.site) +
                     " is queued like any other work, and may not have taken effect.\nWait for its "
                     "stream first, before you queue more behind it."});
    }
}

}  // namespace grading
