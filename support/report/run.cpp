#include "report/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <string_view>

#include "trace/file.hpp"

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

void counts::add(const trace::record& next) {
    summary.add(next);
    if (const auto* header = std::get_if<trace::header>(&next)) platform = header->platform;
    if (const auto* usage = std::get_if<trace::usage>(&next)) remote_bytes += usage->remote_bytes;
}

void read_counts(run& result, const std::filesystem::path& trace_file) {
    counts found;
    trace::for_each_record(trace_file, [&](const trace::record& next) {
        found.add(next);
        if (const auto* header = std::get_if<trace::header>(&next))
            result.why_uncounted = header->note;
    });
    result.counts = found;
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

std::string note_on_counts(const run& row) {
    if (row.status == status::failed || row.has_faults()) return "";
    return fmt::format("{} were not counted: {}", row.has_bytes() ? "Faults" : "Faults and bytes",
                       row.why_uncounted.empty() ? "the trace has no paging" : row.why_uncounted);
}

std::string command_line(const std::vector<std::string>& command) {
    std::string line;
    for (const std::string& word : command) line += (line.empty() ? "" : " ") + as_shell_word(word);
    return line;
}

}  // namespace report
