#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "report/profile/results.hpp"
#include "text/csv.hpp"

namespace report {
namespace {

// Raised whenever a column changes its meaning. Adding a column does not raise it.
constexpr int csv_format_version = 1;

std::string or_empty(const std::optional<double>& value) {
    return value ? fmt::format("{:.9g}", *value) : "";
}

std::vector<text::cell> cells_of(const run& row) {
    constexpr std::array status_names = {"ok", "failed", "differs"};
    const counts traced = row.counts.value_or(counts{});
    const trace::summary& totals = traced.summary;
    const auto count_if = [](bool is_known, std::uint64_t value) {
        return is_known ? std::to_string(value) : "";
    };
    const auto count = [&](std::uint64_t value) { return count_if(row.has_bytes(), value); };
    const bool has_remote = row.has_faults() && row.task.is_simulated();
    const spread range = row.printed.spread.value_or(spread{});
    const auto bound = [&](double seconds) { return range.trials != 0 ? or_empty(seconds) : ""; };

    return {{"stage", row.task.stage},
            {"workload", row.task.workload},
            {"variant", row.task.variant},
            {"backend", row.task.backend},
            {"status", status_names.at(static_cast<std::size_t>(row.status))},
            {"cpu_faults", count_if(row.has_faults(), totals.cpu_faults)},
            {"gpu_faults", count_if(row.has_faults(), totals.gpu_faults)},
            {"h2d_bytes", count(totals.total.h2d_bytes)},
            {"d2h_bytes", count(totals.total.d2h_bytes)},
            {"h2d_transfers", count(totals.total.h2d_transfers)},
            {"d2h_transfers", count(totals.total.d2h_transfers)},
            {"remote_bytes", count_if(has_remote, traced.remote_bytes)},
            {"modelled_seconds", or_empty(totals.modelled_seconds)},
            {"measured_seconds", or_empty(row.printed.seconds)},
            {"measured_events_per_second", or_empty(row.printed.events_per_second)},
            {"measured_kernel_gb_per_second", or_empty(row.printed.kernel_gb_per_second)},
            {"digest", row.printed.digest},
            {"platform", traced.platform},
            {"command", command_line(row.task.command)},
            {"note", row.failure.empty() ? note_on_counts(row) : row.failure},
            {"format_version", std::to_string(csv_format_version)},
            {"measured_least_seconds", bound(range.least_seconds)},
            {"measured_most_seconds", bound(range.most_seconds)},
            {"measured_trials", count_if(range.trials != 0, range.trials)}};
}

}  // namespace

std::string to_csv(std::span<const run> runs) {
    std::vector<std::vector<text::cell>> rows(runs.size());
    std::ranges::transform(runs, rows.begin(), cells_of);
    return text::to_csv(rows);
}

}  // namespace report
