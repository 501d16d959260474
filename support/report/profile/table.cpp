#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "report/profile/results.hpp"
#include "text/numbers.hpp"

namespace report {
namespace {

using text::format_bytes;
using text::format_seconds;

constexpr auto absent = "-";

std::string time_cell(const std::optional<double>& seconds) {
    return seconds ? format_seconds(*seconds) : absent;
}

std::string rate_cell(const std::optional<double>& rate) {
    if (!rate) return absent;
    return *rate < 100 ? fmt::format("{:.3g}", *rate) : fmt::format("{:.0f}", *rate);
}

std::string range_cell(const std::optional<spread>& times) {
    if (!times) return absent;
    return fmt::format("{} to {} in {}", format_seconds(times->least_seconds),
                       format_seconds(times->most_seconds), times->trials);
}

std::string failed_row(const run& row) {
    return fmt::format("  {:<16}FAILED; see below\n", row.task.variant);
}

// A simulated table ends in the model's time, since it has no measured one beside it.
std::string counts_table(const group& members) {
    constexpr auto layout = "  {:<16}{:>11}{:>12}{:>12}{:>12}{:>11}";
    constexpr auto simulated_layout = "{:>11}{:>12}";
    const bool is_simulated = members.front()->task.is_simulated();
    std::string text = is_simulated
                           ? fmt::format("{:19}{:-^68}{:>12}\n", "", " simulated ", "modelled")
                           : fmt::format("{:19}{:-^57}\n", "", " measured by CUPTI ");
    text += fmt::format(layout, "variant", "CPU faults", "GPU faults", "to GPU", "to host",
                        "transfers");
    text += is_simulated ? fmt::format(simulated_layout, "remote", "time") + "\n" : "\n";
    for (const run* row : members) {
        if (row->status == status::failed) {
            text += failed_row(*row);
            continue;
        }
        const trace::summary totals = row->totals();
        const auto faults = [&](std::uint64_t value) {
            return row->has_faults() ? std::to_string(value) : absent;
        };
        const auto bytes = [&](std::uint64_t value) {
            return row->has_bytes() ? format_bytes(value) : absent;
        };
        const std::uint64_t transfers = totals.total.h2d_transfers + totals.total.d2h_transfers;
        text += fmt::format(layout, row->task.variant, faults(totals.cpu_faults),
                            faults(totals.gpu_faults), bytes(totals.total.h2d_bytes),
                            bytes(totals.total.d2h_bytes),
                            row->has_bytes() ? std::to_string(transfers) : absent);
        if (is_simulated) {
            text +=
                fmt::format(simulated_layout, bytes(row->counts.value_or(counts{}).remote_bytes),
                            time_cell(row->seconds()));
        }
        text += "\n";
    }
    return text;
}

std::string times_table(const group& members) {
    constexpr auto layout = "  {:<16}{:>11}{:>32}{:>14}\n";
    const bool counts_events = std::ranges::any_of(
        members, [](const run* row) { return row->printed.events_per_second.has_value(); });
    std::string text = fmt::format("{:19}{:-^56}\n", "", " measured ");
    text +=
        fmt::format(layout, "variant", "time", "range", counts_events ? "events/s" : "kernel GB/s");
    for (const run* row : members) {
        const printed_figures& figures = row->printed;
        const auto& rate = counts_events ? figures.events_per_second : figures.kernel_gb_per_second;
        text += row->status == status::failed
                    ? failed_row(*row)
                    : fmt::format(layout, row->task.variant, time_cell(figures.seconds),
                                  range_cell(figures.spread), rate_cell(rate));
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
        text += fmt::format("    {:<16}digest {}\n", row->task.variant, row->printed.digest);
    }
    return text;
}

// What the programs wrote to standard error, such as that hints were skipped, and why any
// counts are absent. Each is said once.
std::string remarks_of(const group& members) {
    std::set<std::string> said;
    std::string text;
    for (const run* row : members) {
        for (const std::string& remark : {row->remarks, note_on_counts(*row)}) {
            if (remark.empty() || !said.insert(remark).second) continue;
            text += "  " + remark + (remark.ends_with('\n') ? "" : "\n");
        }
    }
    return text;
}

std::string heading_of(const group& members) {
    const task& work = members.front()->task;
    std::string place = work.is_simulated() ? "in the simulator" : "on the GPU";
    const auto traced =
        std::ranges::find_if(members, [](const run* row) { return row->counts.has_value(); });
    if (traced != members.end()) {
        place += fmt::format(" (platform {})", (*traced)->counts.value_or(counts{}).platform);
    }
    return fmt::format("Stage {}: {}, {}\n", work.stage, work.workload, place);
}

std::string key_for(std::span<const run> runs) {
    const auto is_simulated = [](const run& row) { return row.task.is_simulated(); };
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
            "measured   On this GPU. Times are medians after a warm-up, with tracing off. Counts "
            "come from one\n"
            "           more run, traced by CUPTI. A dash means not counted, and never zero.\n";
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
        const bool is_simulated = members.front()->task.is_simulated();
        if (!is_simulated) text += times_table(members);
        if (is_simulated || std::ranges::any_of(members, &run::has_bytes))
            text += counts_table(members);
        text += verdict_on_digests(members) + remarks_of(members) + "\n";
    }
    return text + key_for(runs);
}

}  // namespace report
