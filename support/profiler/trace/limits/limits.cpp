#include "trace/limits/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "text/numbers.hpp"

namespace trace {

explanation explain(limit reason) {
    // In the order of the enumeration.
    constexpr std::array<explanation, 12> all = {{
        {"", ""},
        {"launch overhead", "give each launch more work, fuse kernels, or use a graph."},
        {"starting blocks", "use larger blocks, or give each thread several elements."},
        {"arithmetic", "compute less, prefer float to double, and avoid divergent branches."},
        {"memory bandwidth", "move fewer bytes, with smaller types or fused kernels."},
        {"cache bandwidth", "keep values that are reused in registers or shared memory."},
        {"uncoalesced access", "let neighbouring threads use neighbouring addresses."},
        {"shared memory", "pad rows against bank conflicts, and reuse values in registers."},
        {"too few threads", "use more threads and blocks, so that some work while others wait."},
        {"atomics", "combine values within a block first, then make one atomic update."},
        {"remote access", "move data that is used more than once to the GPU."},
        {"page faults",
         "prefetch its data. Keep the host off it, or advise ReadMostly if both only read."},
    }};
    return all.at(static_cast<std::size_t>(reason));
}

void kernel_totals::add(const kernel& launch) {
    sums& sum = by_name_[launch.name][launch.instance];
    ++sum.launch_count;
    sum.durations_ns[launch.limit] +=
        std::max(launch.call.start_ns, launch.call.end_ns) - launch.call.start_ns;
}

// With those of the template's arguments in which its instances differ.
std::string kernel_totals::label_of(const std::string& name, const std::string& instance) const {
    constexpr std::size_t most_bytes = 100;
    std::string differences;
    std::istringstream arguments(instance);
    for (std::string argument; std::getline(arguments >> std::ws, argument, ';');) {
        const auto has_it = [&](const auto& other) {
            return (" " + other.first + ";").find(" " + argument + ";") != std::string::npos;
        };
        if (std::ranges::all_of(by_name_.at(name), has_it)) continue;
        differences += (differences.empty() ? "" : ", ") +
                       argument.substr(std::min(argument.find('=') + 2, argument.size()));
    }
    if (differences.size() > most_bytes) differences.replace(most_bytes, std::string::npos, "...");
    return differences.empty() ? name : name + "<" + differences + ">";
}

std::vector<kernel_total> kernel_totals::longest_first() const {
    std::vector<kernel_total> totals;
    for (const auto& [name, instances] : by_name_) {
        for (const auto& [instance, sum] : instances) {
            kernel_total& total =
                totals.emplace_back(kernel_total{label_of(name, instance), sum.launch_count});
            std::uint64_t longest_ns = 0;
            for (const auto& [reason, duration_ns] : sum.durations_ns) {
                total.duration_ns += duration_ns;
                if (duration_ns >= longest_ns) total.limit = reason;
                longest_ns = std::max(longest_ns, duration_ns);
            }
        }
    }
    std::ranges::stable_sort(totals, std::greater(), &kernel_total::duration_ns);
    return totals;
}

std::string kernel_totals::table() const {
    constexpr std::size_t max_rows = 10;
    const std::vector<kernel_total> totals = longest_first();
    std::string rows;
    std::string advice;
    std::set<limit> explained = {limit::unknown};
    for (std::size_t i = 0; i < std::min(totals.size(), max_rows); ++i) {
        const kernel_total& each = totals[i];
        const explanation why = explain(each.limit);
        rows +=
            fmt::format("  {:>11}  {:<20} {}{}{}\n", text::format_seconds(1e-9 * each.duration_ns),
                        each.name, text::counted(each.launch_count, "launch", "launches"),
                        each.limit != limit::unknown ? ", limited by " : "", why.name);
        if (explained.insert(each.limit).second)
            advice += fmt::format("  For {}: {}\n", why.name, why.advice);
    }
    if (totals.size() > max_rows)
        rows +=
            fmt::format("  and {}\n", text::counted(totals.size() - max_rows, "shorter kernel"));
    return rows + advice;
}

}  // namespace trace
