// How long the driver takes. cards/paging.txt has the constants and their sources.
#pragma once

#include <span>

#include "simulator/cards/card.hpp"
#include "simulator/paging/pages.hpp"

namespace sim::paging {

struct costs {
    explicit costs(const card& chosen) : of(chosen) {}

    const card& of;
    std::uint64_t batch_ns = 1e3 * of["fault_batch_us"];
    std::uint64_t fault_page_ns = 1e3 * of["fault_page_us"];
    std::uint64_t migration_ns = 1e3 * of["migration_us"];
    double migration_bytes_per_ns = of["migration_gb_per_s"];
    std::uint64_t cpu_fault_ns = 1e3 * of["cpu_fault_us"];
    std::uint64_t cpu_first_touch_ns = 1e3 * of["cpu_first_touch_us"];
    std::uint64_t hint_call_ns = 1e3 * of["hint_call_us"];
    std::uint64_t prefetch_ns = 1e3 * of["prefetch_us"];
    std::uint64_t host_page_ns = of["host_page_ns"];
    std::uint64_t free_page_ns = of["free_page_ns"];

    std::uint64_t transfer_ns(std::uint64_t size_bytes) const {
        return migration_ns + static_cast<std::uint64_t>(size_bytes / migration_bytes_per_ns);
    }

    std::uint64_t duration_ns(const event& happened) const {
        return trace::is_transfer(happened.what) ? transfer_ns(happened.pages.count * page_bytes)
                                                 : 0;
    }

    std::uint64_t duration_ns(std::span<const event> events) const {
        std::uint64_t total_ns = 0;
        for (const event& each : events) total_ns += duration_ns(each);
        return total_ns;
    }
};

}  // namespace sim::paging
