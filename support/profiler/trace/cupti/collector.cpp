#include "trace/cupti/collector.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace trace {
namespace {

std::uint64_t time_of(const record& source) {
    const auto time = [](const auto& each) -> std::uint64_t {
        if constexpr (requires { each.call; }) return each.call.start_ns;
        if constexpr (requires { each.time_ns; }) return each.time_ns;
        return 0;
    };
    return std::visit(time, source);
}

// The allocations that are alive, as the records are replayed in order.
class address_book {
public:
    void replay(record next, std::uint64_t address, std::vector<record>& out) {
        if (auto* made = std::get_if<allocation>(&next)) {
            made->id = ++count_;
            alive_[address] = {made->id, made->size_bytes};
        } else if (auto* freed = std::get_if<release>(&next)) {
            const auto gone = alive_.extract(address);
            if (gone.empty()) return;
            freed->allocation = gone.mapped().id;
        } else if (auto* taken = std::get_if<faults>(&next)) {
            taken->allocation = owner_of_page(address);
        } else if (auto* event = std::get_if<driver_event>(&next)) {
            event->allocation = owner_of_page(address);
        } else if (const auto* moved = std::get_if<paging>(&next)) {
            return split(*moved, address, out);
        }
        out.push_back(std::move(next));
    }

private:
    struct block {
        std::uint32_t id;
        std::uint64_t size_bytes;
    };

    std::vector<span> parts_of(std::uint64_t address, std::uint64_t size_bytes) const {
        std::vector<span> parts;
        auto next = alive_.upper_bound(address);
        if (next != alive_.begin()) --next;
        for (; next != alive_.end() && next->first < address + size_bytes; ++next) {
            const auto& [start, held] = *next;
            const std::uint64_t first = std::max(address, start);
            const std::uint64_t end = std::min(address + size_bytes, start + held.size_bytes);
            if (first < end) parts.push_back({held.id, first - start, end - first});
        }
        return parts;
    }

    std::uint32_t owner_of_page(std::uint64_t address) const {
        const std::vector<span> parts = parts_of(address, getpagesize());
        return parts.empty() ? 0 : parts.front().allocation;
    }

    // Each allocation is charged for its own bytes, and the first also for those of none.
    void split(paging moved, std::uint64_t address, std::vector<record>& out) const {
        const std::vector<span> parts = parts_of(address, moved.size_bytes);
        if (parts.empty()) return out.push_back(moved);
        std::uint64_t unowned_bytes = moved.size_bytes;
        for (const span& part : parts) unowned_bytes -= part.size_bytes;
        for (const span& part : parts) {
            moved.allocation = part.allocation;
            moved.size_bytes = part.size_bytes + std::exchange(unowned_bytes, 0);
            moved.extents = {{part.offset_bytes, part.offset_bytes + part.size_bytes}};
            out.emplace_back(moved);
            moved.transfers = 0;
        }
    }

    std::map<std::uint64_t, block> alive_;
    std::uint32_t count_ = 0;
};

}  // namespace

void cupti_collector::add(const CUpti_Activity& activity) {
    if (activity.kind == CUPTI_ACTIVITY_KIND_MARKER) {
        const auto& marker = reinterpret_cast<const CUpti_ActivityMarker2&>(activity);
        range& marked = ranges_[marker.id];
        const std::uint64_t time_ns = std::max(marker.timestamp, start_ns_) - start_ns_;
        if ((marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_END) == 0) {
            marked.name = marker.name != nullptr ? marker.name : "";
            marked.call.start_ns = time_ns;
        }
        marked.call.end_ns = std::max(marked.call.end_ns, time_ns);
    } else if (auto decoded = decode_activity(activity, start_ns_)) {
        entries_.push_back({time_of(*decoded), address_in(activity), std::move(*decoded)});
    }
}

std::vector<record> cupti_collector::take_records() {
    for (const auto& [id, marked] : std::exchange(ranges_, {})) {
        entries_.push_back({marked.call.end_ns, 0, marked});
    }
    std::ranges::stable_sort(entries_, {}, &entry::time_ns);
    std::vector<record> records;
    address_book book;
    for (entry& each : std::exchange(entries_, {}))
        book.replay(std::move(each.what), each.address, records);
    return records;
}

}  // namespace trace
