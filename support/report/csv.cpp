#include "report/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>
#include <vector>

#include "report/table.hpp"

namespace report {
namespace {

// Puts `text` between two marks, with `escaped` in place of each mark within it.
std::string quote(std::string_view text, char mark, std::string_view escaped) {
    std::string quoted(1, mark);
    for (const char& each : text) quoted += each == mark ? escaped : std::string_view(&each, 1);
    return quoted + mark;
}

std::string as_shell_word(const std::string& text) {
    const auto is_plain = [](unsigned char each) {
        return std::isalnum(each) != 0 ||
               std::string_view("+,-./:=_").find(each) != std::string_view::npos;
    };
    return !text.empty() && std::ranges::all_of(text, is_plain) ? text : quote(text, '\'', "'\\''");
}

std::string or_empty(const std::optional<double>& value) {
    return value ? fmt::format("{:.9g}", *value) : "";
}

struct cell {
    std::string_view column;
    std::string text;
};

std::vector<cell> cells_of(const run& row) {
    constexpr std::array status_names = {"ok", "failed", "differs"};
    const counts traced = row.counts.value_or(counts{});
    const trace::summary& totals = traced.summary;
    const auto count_if = [](bool is_known, std::uint64_t value) {
        return is_known ? std::to_string(value) : "";
    };
    const auto count = [&](std::uint64_t value) { return count_if(row.has_bytes(), value); };
    const bool has_remote = row.has_faults() && row.job.is_simulated();
    const spread range = row.printed.spread.value_or(spread{});
    const auto bound = [&](double seconds) { return range.trials != 0 ? or_empty(seconds) : ""; };

    return {{"stage", row.job.stage},
            {"workload", row.job.workload},
            {"variant", row.job.variant},
            {"backend", row.job.backend},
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
            {"command", command_line(row.job)},
            {"note", row.failure.empty() ? note_on_counts(row) : row.failure},
            {"format_version", std::to_string(csv_format_version)},
            {"measured_least_seconds", bound(range.least_seconds)},
            {"measured_most_seconds", bound(range.most_seconds)},
            {"measured_trials", count_if(range.trials != 0, range.trials)}};
}

}  // namespace

std::string as_cell(const std::string& text) {
    return text.find_first_of(",\"\r\n") == std::string::npos ? text : quote(text, '"', "\"\"");
}

std::string to_csv(std::span<const run> runs) {
    std::string text;
    for (const cell& each : cells_of({})) text.append(each.column).append(",");
    text.back() = '\n';
    for (const run& row : runs) {
        for (const cell& each : cells_of(row)) text.append(as_cell(each.text)).append(",");
        text.back() = '\n';
    }
    return text;
}

std::string command_line(const job& task) {
    std::string line;
    for (const std::string& word : task.command) {
        line.append(line.empty() ? "" : " ").append(as_shell_word(word));
    }
    return line;
}

}  // namespace report
