#include "simulator/executor/writers.hpp"

#include <map>
#include <set>

namespace sim {

std::uint32_t count_of(const thread_set& threads) {
    return std::min<std::uint32_t>(threads.count(), trace::max_counted_writers);
}

void add_writers(const page_shadow& used, thread_set& writers) {
    if (count_of(writers) == trace::max_counted_writers) return;
    for (const stamp write : std::span(used.writes, used.element_count())) {
        if (write) writers.set(write.thread());
    }
}

std::uint32_t sample_writers(const launch_checks& checks) {
    // Stamps run out only in a very large launch, which gets the benefit of the doubt.
    if (!checks.shadows.is_complete()) return trace::max_counted_writers;
    // The same place in every page would belong to the same thread of a grid-stride loop.
    constexpr std::size_t step = 397;
    std::set<std::pair<std::uint64_t, unsigned>> writers;
    std::size_t start = 0;
    for (const page_shadow* used : checks.shadows.all()) {
        if (used->before == nullptr || used->where->owner->is_freed) continue;
        start += step;
        for (std::size_t i = 0; i < used->element_count(); ++i) {
            const stamp write = used->writes[(start + i) % used->element_count()];
            if (!write) continue;
            writers.emplace(checks.order.block_number_of(write), write.thread());
            break;
        }
        if (writers.size() == trace::max_counted_writers) break;
    }
    return writers.size();
}

std::map<std::uint32_t, std::uint32_t> count_block_writers(const launch_checks& checks) {
    std::map<std::uint32_t, thread_set> by_allocation;
    for (const page_shadow* used : checks.shadows.all()) {
        if (used->used->written_by == nullptr || used->where->owner->is_freed) continue;
        thread_set& writers = by_allocation[used->where->owner->id];
        if (!used->is_checked) writers.set();  // the benefit of the doubt, again
        add_writers(*used, writers);
    }
    std::map<std::uint32_t, std::uint32_t> counts;
    for (const auto& [id, writers] : by_allocation) counts[id] = count_of(writers);
    return counts;
}

}  // namespace sim
