#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

namespace report {
namespace {

// Runs that are comparable with each other.
using group = std::vector<const run*>;

constexpr auto absent = "-";

std::vector<group> groups_of(std::span<const run> runs) {
    std::vector<group> groups;
    for (const run& each : runs) {
        auto match = std::ranges::find_if(groups, [&](const group& members) {
            return members.front()->job.is_comparable_with(each.job);
        });
        if (match == groups.end()) match = groups.emplace(groups.end());
        match->push_back(&each);
    }
    return groups;
}

std::string time_cell(const std::optional<double>& seconds) {
    return seconds ? format_seconds(*seconds) : absent;
}

std::string rate_cell(const std::optional<double>& rate) {
    if (!rate) return absent;
    return *rate < 100 ? fmt::format("{:.3g}", *rate) : fmt::format("{:.0f}", *rate);
}

std::string failed_row(const run& row) {
    return fmt::format("  {:<16}FAILED; see below\n", row.job.variant);
}

std::string simulated_table(const group& members) {
    constexpr auto layout = "  {:<16}{:>11}{:>12}{:>12}{:>12}{:>11}{:>11}{:>12}\n";
    std::string text = fmt::format("{:19}{:-^68}{:>12}\n", "", " simulated ", "modelled");
    text += fmt::format(layout, "variant", "CPU faults", "GPU faults", "to GPU", "to host",
                        "transfers", "remote", "time");
    for (const run* row : members) {
        if (!row->counts) {
            text += failed_row(*row);
            continue;
        }
        const trace::summary& totals = row->counts->summary;
        const auto count = [&](std::uint64_t value) {
            return totals.has_paging ? std::to_string(value) : absent;
        };
        const auto bytes = [&](std::uint64_t value) {
            return totals.has_paging ? format_bytes(value) : absent;
        };
        text += fmt::format(layout, row->job.variant, count(totals.cpu_faults),
                            count(totals.gpu_faults), bytes(totals.total.h2d_bytes),
                            bytes(totals.total.d2h_bytes),
                            count(totals.total.h2d_transfers + totals.total.d2h_transfers),
                            bytes(row->counts->remote_bytes), time_cell(totals.modelled_seconds));
    }
    return text;
}

std::string measured_table(const group& members) {
    constexpr auto layout = "  {:<16}{:>11}{:>14}\n";
    const bool counts_events = std::ranges::any_of(
        members, [](const run* row) { return row->printed.events_per_second.has_value(); });
    std::string text = fmt::format("{:19}{:-^24}\n", "", " measured ");
    text += fmt::format(layout, "variant", "time", counts_events ? "events/s" : "kernel GB/s");
    for (const run* row : members) {
        const printed_figures& figures = row->printed;
        const auto& rate = counts_events ? figures.events_per_second : figures.kernel_gb_per_second;
        text += row->status == status::failed
                    ? failed_row(*row)
                    : fmt::format(layout, row->job.variant, time_cell(figures.seconds),
                                  rate_cell(rate));
    }
    return text;
}

std::string verdict_on_digests(group members) {
    const std::size_t failed =
        std::erase_if(members, [](const run* row) { return row->status == status::failed; });
    if (members.empty()) return "";
    const run& first = *members.front();
    if (members.size() == 1) {
        return fmt::format("  Result digest {}, with no other variant to compare.\n",
                           first.printed.digest);
    }
    if (first.status == status::ok) {
        return fmt::format("  {} {} variants give identical results (digest {}).\n",
                           failed == 0 ? "All" : "The other", members.size(), first.printed.digest);
    }
    std::string text = "  FAILED: the variants give different results.\n";
    for (const run* row : members) {
        text += fmt::format("    {:<16}digest {}\n", row->job.variant, row->printed.digest);
    }
    return text;
}

// What the programs wrote to standard error, such as that hints were skipped. Each is said once.
std::string remarks_of(const group& members) {
    std::set<std::string> said;
    std::string text;
    for (const run* row : members) {
        if (row->remarks.empty() || !said.insert(row->remarks).second) continue;
        text += "  " + row->remarks + (row->remarks.ends_with('\n') ? "" : "\n");
    }
    return text;
}

std::string heading_of(const group& members) {
    const job& task = members.front()->job;
    std::string place = task.is_simulated() ? "in the simulator" : "on the GPU";
    const auto traced =
        std::ranges::find_if(members, [](const run* row) { return row->counts.has_value(); });
    if (traced != members.end()) {
        place += fmt::format(" (platform {})", (*traced)->counts.value_or(counts{}).platform);
    }
    return fmt::format("Stage {}: {}, {}\n", task.stage, task.workload, place);
}

std::string key_for(std::span<const run> runs) {
    const auto is_simulated = [](const run& row) { return row.job.is_simulated(); };
    const bool any_simulated = std::ranges::any_of(runs, is_simulated);
    const bool any_measured = !std::ranges::all_of(runs, is_simulated);
    std::string text;
    if (any_simulated) {
        text +=
            "simulated  Counted by the paging model. Bytes and transfers are copies and migrations "
            "together;\n"
            "           remote is what kernels read or wrote in host memory, without moving it.\n"
            "modelled   The cost model's estimate for the whole program. No GPU was timed.\n";
    }
    if (any_measured) {
        text +=
            "measured   Timed on this GPU after a warm-up. Faults and bytes are not counted on a "
            "GPU, so\n"
            "           they are empty in results.csv; BACKEND=sim gives them.\n";
    }
    if (any_simulated && any_measured) {
        text +=
            "The simulator gets smaller problems than the GPU, so do not compare their times.\n";
    }
    return text;
}

}  // namespace

std::string to_tables(std::span<const run> runs) {
    std::string text;
    for (const group& members : groups_of(runs)) {
        text += heading_of(members);
        text += members.front()->job.is_simulated() ? simulated_table(members)
                                                    : measured_table(members);
        text += verdict_on_digests(members) + remarks_of(members) + "\n";
    }
    return text + key_for(runs);
}

std::string format_bytes(std::uint64_t size_bytes) {
    if (size_bytes < 1024) return fmt::format("{} B", size_bytes);
    constexpr std::array units = {"KiB", "MiB", "GiB", "TiB"};
    double value = static_cast<double>(size_bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < units.size(); ++unit) value /= 1024;
    return fmt::format("{:.1f} {}", value, units[unit]);
}

std::string format_seconds(double seconds) {
    if (seconds < 1e-3) return fmt::format("{:.1f} us", seconds * 1e6);
    if (seconds < 1) return fmt::format("{:.2f} ms", seconds * 1e3);
    return fmt::format("{:.2f} s", seconds);
}

}  // namespace report
