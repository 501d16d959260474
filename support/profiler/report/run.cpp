#include "report/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <string_view>

namespace report {
namespace {

std::string as_shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char each) {
        return std::isalnum(each) != 0 ||
               std::string_view("+,-./:=_").find(each) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
    std::string quoted = "'";
    for (const char each : word) quoted += each == '\'' ? "'\\''" : std::string(1, each);
    return quoted + "'";
}

}  // namespace

observed_counts run::observed() const {
    if (!counts) return {};
    using enum trace::counter;
    const trace::summary& sums = *counts;
    const trace::coverage& seen = sums.observed;
    // Copies are all that `explicit` moves, so its bytes are known even where paging is not.
    const auto moved = [&](std::uint64_t value, trace::counter migrations) {
        return task.variant == "explicit" ? seen.known(value, {copies})
                                          : seen.known(value, {copies, migrations});
    };
    observed_counts found;
    found.cpu_faults = seen.known(sums.cpu_faults, {cpu_faults});
    found.gpu_faults = seen.known(sums.gpu_faults, {gpu_faults});
    found.h2d_bytes = moved(sums.total.h2d_bytes, h2d_migrations);
    found.d2h_bytes = moved(sums.total.d2h_bytes, d2h_migrations);
    found.d2d_bytes = moved(sums.total.d2d_bytes, d2d_migrations);
    found.h2d_transfers = moved(sums.total.h2d_transfers, h2d_migrations);
    found.d2h_transfers = moved(sums.total.d2h_transfers, d2h_migrations);
    if (found.h2d_transfers && found.d2h_transfers)
        found.transfers = *found.h2d_transfers + *found.d2h_transfers;
    if (!task.is_simulated()) {
        found.thrashing = seen.known(sums.thrashing_count, {thrashing});
        found.throttling = seen.known(sums.throttling_count, {throttling});
        found.remote_maps = seen.known(sums.remote_map_count, {remote_maps});
    } else if (sums.has_paging) {
        found.remote_bytes = sums.remote_bytes;
    }
    return found;
}

std::vector<group> groups_of(std::span<const run> runs) {
    std::vector<group> groups;
    for (const run& each : runs) {
        auto match = std::ranges::find_if(groups, [&](const group& members) {
            return members.front()->task.is_comparable_with(each.task);
        });
        if (match == groups.end()) match = groups.emplace(groups.end());
        match->push_back(&each);
    }
    return groups;
}

std::string note_on_sizes(const group& members) {
    std::set<std::string> sizes;
    std::string each_size;
    for (const run* each : members) {
        if (each->printed.size.empty()) continue;
        sizes.insert(each->printed.size);
        each_size += fmt::format("\n  {}: {}", each->task.variant, each->printed.size);
    }
    if (sizes.size() <= 1) return sizes.empty() ? "" : "Size: " + *sizes.begin();
    return "NOT COMPARABLE: the GPU's free memory changed, and the sizes with it. Profile again." +
           each_size;
}

std::vector<std::string> notes_on_counts(const run& row) {
    if (row.status == status::failed) return {};
    if (!row.counts) return {"Faults and bytes were not counted: " + row.why_uncounted};
    return row.counts->observed.notes(row.has_bytes() ? "faults" : "faults and bytes");
}

std::string command_line(const std::vector<std::string>& command) {
    std::string line;
    for (const std::string& word : command) line += (line.empty() ? "" : " ") + as_shell_word(word);
    return line;
}

}  // namespace report
