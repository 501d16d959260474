// The rules that judge an observation.

#include <algorithm>
#include <set>

#include "workbook/grading/grading.hpp"

namespace grading {
namespace {

std::string kind_text(trace::memory_kind kind) {
    if (kind == trace::memory_kind::managed) return "managed memory";
    if (kind == trace::memory_kind::device) return "device memory";
    return kind == trace::memory_kind::pinned ? "pinned host memory" : "ordinary host memory";
}

std::string launch_of(const observation& seen, const trace::kernel& launch) {
    return "Kernel " + launch.name + ", launched at " + seen.line(launch.call.site) + ",";
}

std::vector<trace::usage> usage_of(const observation& seen, const trace::kernel& launch) {
    std::vector<trace::usage> used = seen.all<trace::usage>();
    std::erase_if(used, [&](const trace::usage& each) { return each.during != launch.call.id; });
    return used;
}

std::vector<trace::hint> prefetches_to_gpu(const observation& seen) {
    std::vector<trace::hint> hints = seen.all<trace::hint>();
    std::erase_if(hints, [](const trace::hint& each) {
        return each.kind != trace::hint_kind::prefetch || each.processor == trace::cpu;
    });
    return hints;
}

// Rounded sizes read better, unless they hide the difference.
std::pair<std::string, std::string> contrast(std::uint64_t a_bytes, std::uint64_t b_bytes) {
    if (size_text(a_bytes) == size_text(b_bytes)) return {bytes_text(a_bytes), bytes_text(b_bytes)};
    return {size_text(a_bytes), size_text(b_bytes)};
}

std::string message_of(const finding& found) {
    return found.headline + "\n      expected  " + found.expected + "\n      observed  " +
           found.observed + "\n" + found.details;
}

// Pages of a hint's array that host code used after the call, and before any wait had covered it.
std::uint64_t pages_used_early(const observation& seen, const trace::hint& queued) {
    std::uint64_t pages = 0;
    bool is_queued = false;
    for (const trace::record& each : seen.records) {
        const auto* hint = std::get_if<trace::hint>(&each);
        is_queued |= hint != nullptr && hint->call.id == queued.call.id;
        if (!is_queued) continue;
        if (const auto* order = std::get_if<trace::order>(&each)) {
            const bool is_wait = is_host_wait(*order) ||
                                 order->kind == trace::order_kind::host_polls ||
                                 order->kind == trace::order_kind::host_function;
            if (is_wait && order->call.end_ns >= queued.call.end_ns) break;
        }
        const auto* used = std::get_if<trace::usage>(&each);
        if (used != nullptr && used->during == 0 && used->allocation == queued.target.allocation) {
            pages = std::max({pages, used->pages_read, used->pages_written});
        }
    }
    return pages;
}

// The simulator moves pages as soon as a prefetch is submitted, so the host takes no fault there
// when it overtakes one.
void require_prefetches_awaited(const observation& seen, std::uint64_t from_bytes) {
    for (const trace::hint& each : seen.all<trace::hint>()) {
        if (each.kind != trace::hint_kind::prefetch || each.processor != trace::cpu) continue;
        const std::uint64_t whole_bytes = seen.allocated_bytes(each.target.allocation);
        std::uint64_t moved_bytes = 0;
        for (const trace::paging& paged : seen.all<trace::paging>()) {
            if (paged.during == each.call.id && is_transfer(paged.effect))
                moved_bytes += paged.size_bytes;
        }
        if (whole_bytes < from_bytes || moved_bytes == 0) continue;
        // The trace does not say which pages were used. It is a mistake only if there are more of
        // them than the rest of the array has, with a part of a page at each end.
        const std::uint64_t other_pages =
            (whole_bytes - std::min(moved_bytes, whole_bytes)) / page_bytes + 2;
        require(pages_used_early(seen, each) <= other_pages,
                {"the host can overtake its prefetch",
                 "a wait before the host uses " + seen.name(each.target.allocation), "none",
                 "The prefetch at " + seen.line(each.call.site) +
                     " is only queued, so on a GPU the host could get there first, and "
                     "fault.\nWait for it before you return."});
    }
}

void require_shared_work(const observation& seen) {
    // Writers are sampled once in a page, so a smaller array tells too little.
    constexpr std::uint64_t large_bytes = 32 * page_bytes;
    constexpr std::uint32_t min_writers = 8;
    for (const trace::kernel& launch : seen.all<trace::kernel>()) {
        if (launch.writers >= min_writers) continue;
        std::uint64_t written_bytes = 0;
        for (const trace::usage& each : usage_of(seen, launch)) written_bytes += each.written_bytes;
        require(
            written_bytes < large_bytes,
            {launch.writers == 1 ? "one thread does all the work" : "a few threads do all the work",
             "many threads share " + size_text(written_bytes) + " of results",
             count_text(launch.writers),
             launch_of(seen, launch) + " leaves most of the GPU idle.\nOne of its threads is far "
                                       "slower than the CPU. Give each thread its own elements."});
    }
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

void require(bool holds, const finding& otherwise) {
    if (!holds) FAIL(message_of(otherwise));
    SUCCEED();
}

// --- Traffic ---

void require_at_most(const traffic& moved, std::uint64_t limit_bytes, const std::string& headline,
                     const std::string& advice) {
    const auto [limit, observed] = contrast(limit_bytes, moved.size_bytes());
    require(moved.size_bytes() <= limit_bytes,
            {headline, limit_bytes == 0 ? limit : "at most " + limit, observed,
             moved.describe() + advice});
}

void require_no_growth(const traffic& shorter, const traffic& longer, const std::string& headline,
                       const std::string& advice) {
    const auto same_as = [](const movement& one) {
        return [&one](const movement& other) {
            return other.line == one.line && other.array == one.array && other.to == one.to &&
                   other.why == one.why;
        };
    };
    traffic growing;
    for (movement each : longer.movements) {
        const std::uint64_t before_bytes = shorter.where(same_as(each)).size_bytes();
        const std::uint64_t after_bytes = longer.where(same_as(each)).size_bytes();
        if (after_bytes <= before_bytes || growing.where(same_as(each)).size_bytes() > 0) continue;
        each.size_bytes = after_bytes - before_bytes;
        growing.movements.push_back(each);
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
        details += place.second + " took " + count_text(entry.second) +
                   (entry.second == 1 ? " fault on " : " faults on ") + seen.name(place.first) +
                   ", which moved " +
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

// --- Who did the work, and where ---

void require_kernel_work(const observation& seen, std::uint64_t read_bytes,
                         std::uint64_t written_bytes) {
    trace::usage sum;
    std::set<std::uint32_t> written_by_host;
    for (const trace::usage& each : seen.all<trace::usage>()) {
        sum.read_bytes += each.read_bytes;
        sum.written_bytes += each.written_bytes;
        if (each.during == 0 && each.pages_written > 0) written_by_host.insert(each.allocation);
    }
    std::set<std::string> host_lines;
    for (const trace::faults& each : seen.all<trace::faults>()) {
        const std::string line = seen.line(each.site);
        if (each.processor != trace::cpu || line.starts_with("driver.")) continue;
        host_lines.insert("The host uses " + seen.name(each.allocation) + " at " + line + ".\n");
    }
    std::string details = seen.all<trace::kernel>().empty() ? "No kernel was launched.\n" : "";
    for (const std::uint32_t id : written_by_host)
        details += "The host writes to " + seen.name(id) + ".\n";
    for (const std::string& line : host_lines) details += line;
    require(
        sum.read_bytes >= read_bytes && sum.written_bytes >= written_bytes,
        {"the GPU did not do the work",
         "kernels read at least " + size_text(read_bytes) + " and write " +
             size_text(written_bytes),
         "they read " + size_text(sum.read_bytes) + " and wrote " + size_text(sum.written_bytes),
         details + seen.moved().to_host().describe() +
             "The values are right, but this exercise is about computing them in a kernel."});
    require_shared_work(seen);
}

void require_local_access(const observation& seen, std::uint64_t from_bytes,
                          const std::string& advice) {
    std::uint64_t remote_bytes = 0;
    std::string first;
    for (const trace::kernel& launch : seen.all<trace::kernel>()) {
        for (const trace::usage& each : usage_of(seen, launch)) {
            if (each.remote_bytes == 0 || seen.allocated_bytes(each.allocation) < from_bytes)
                continue;
            remote_bytes += each.remote_bytes;
            if (!first.empty()) continue;
            first = launch_of(seen, launch) + " used " + size_text(each.remote_bytes) + " of " +
                    seen.name(each.allocation) + " that was not in its GPU's memory.\n";
        }
    }
    require(remote_bytes == 0,
            {"kernels worked across the bus", "0 B", size_text(remote_bytes), first + advice});
}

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

void require_no_leaks(const observation& seen) {
    std::map<std::uint32_t, trace::allocation> live;
    for (const trace::allocation& each : seen.all<trace::allocation>()) {
        if (!each.is_variable) live[each.id] = each;
    }
    for (const trace::release& each : seen.all<trace::release>()) live.erase(each.allocation);
    if (live.empty()) {
        require_handles_destroyed(seen, trace::handle_kind::stream);
        require_handles_destroyed(seen, trace::handle_kind::event);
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

// --- Order ---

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
    std::vector<trace::call> transfers;
    for (const trace::hint& each : prefetches_to_gpu(seen)) transfers.push_back(each.call);
    for (const trace::copy& each : seen.all<trace::copy>()) {
        if (each.from != each.to) transfers.push_back(each.call);
    }
    const std::vector<trace::kernel> kernels = seen.all<trace::kernel>();
    std::size_t overlapped = 0;
    std::string first_alone;
    for (const trace::kernel& launch : kernels) {
        const bool has_company = std::ranges::any_of(transfers, [&](const trace::call& each) {
            return each.start_ns < launch.call.end_ns && launch.call.start_ns < each.end_ns;
        });
        overlapped += has_company;
        if (has_company || !first_alone.empty()) continue;
        const bool is_default = seen.facts->streams.at(launch.call.stream).is_default;
        first_alone = launch_of(seen, launch) + " ran while the bus was idle" +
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
    std::map<std::uint32_t, std::uint64_t> used_bytes;
    for (const trace::kernel& launch : kernels) {
        for (const trace::usage& used : usage_of(seen, launch)) {
            const std::uint64_t whole_bytes = seen.allocated_bytes(used.allocation);
            used_bytes[used.allocation] += std::max(used.read_bytes, used.written_bytes);
            const std::uint64_t needed_bytes = std::min(used_bytes[used.allocation], whole_bytes);
            std::uint64_t arrived_bytes = 0;
            std::string late;
            for (const trace::hint& each : prefetches_to_gpu(seen)) {
                if (each.target.allocation != used.allocation) continue;
                if (each.call.end_ns <= launch.call.start_ns) {
                    arrived_bytes += each.target.size_bytes;
                } else if (late.empty()) {
                    late = launch_of(seen, launch) + " does not wait for the prefetch at " +
                           seen.line(each.call.site) + ".\n";
                }
            }
            require(whole_bytes < from_bytes || late.empty() || arrived_bytes >= needed_bytes,
                    {"a kernel can overtake its prefetch",
                     size_text(needed_bytes) + " of " + seen.name(used.allocation) +
                         " there before it starts",
                     size_text(arrived_bytes) + " (modelled)", late + advice});
        }
    }
}

// The simulator attaches at once, where CUDA only queues the change.
void require_attachments_awaited(const observation& seen) {
    for (const trace::hint& each : seen.all<trace::hint>()) {
        if (each.kind != trace::hint_kind::attach_host &&
            each.kind != trace::hint_kind::attach_single)
            continue;
        require(pages_used_early(seen, each) == 0,
                {"the host can overtake the attachment",
                 "a wait before the host uses " + seen.name(each.target.allocation), "none",
                 "The attachment at " + seen.line(each.call.site) +
                     " is queued like any other work, and may not have taken effect.\nWait for its "
                     "stream first, before you queue more behind it."});
    }
}

}  // namespace grading
