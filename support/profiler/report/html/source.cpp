#include "report/html/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/html/parts.hpp"
#include "system/files.hpp"

extern "C" const char source_html[];

namespace report {
namespace {

constexpr std::uintmax_t most_source_bytes = 8 << 20;
constexpr std::size_t most_line_bytes = 240;
constexpr int context_lines = 2;
constexpr std::size_t most_shortcuts = 5;

// One for all the ways to name a file.
std::filesystem::path source_key(const std::string& path) {
    std::error_code error;
    const std::filesystem::path key = std::filesystem::weakly_canonical(path, error);
    return error ? std::filesystem::path(path) : key;
}

// Numbered as the compiler does it: a line ends at LF, CRLF or CR.
std::vector<std::string> split_source(std::string_view text) {
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        lines.push_back(cut(std::string(text.substr(0, end)), most_line_bytes));
        text.remove_prefix(end);
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    }
    return lines;
}

// One file: what the run says about it, and what is there now.
struct source_file {
    std::string path;
    std::map<int, line_cost> costs = {};
    std::set<int> wanted = {};
    double seconds = 0;
    std::vector<std::string> text = {};
    const char* state = "is_current";  // a field of source.html

    void read(std::filesystem::file_time_type traced_at) {
        try {
            // Asking for the size also refuses a pipe, which might never end.
            if (std::filesystem::file_size(path) > most_source_bytes) {
                state = "is_huge";
                return;
            }
            text = split_source(os::read_file(path));
            if (std::filesystem::last_write_time(path) > traced_at) state = "is_newer";
        } catch (const std::exception&) {
            state = "is_missing";
            return;
        }
        if (*wanted.rbegin() > std::ssize(text)) {
            state = "is_another";
            text.clear();
        }
    }

    std::set<int> lines_within(int distance) const {
        std::set<int> lines = wanted;
        const int count = static_cast<int>(text.size());
        for (const int each : wanted) {
            if (each > count || each < 1) continue;
            const int first = std::max(1, each - distance);
            for (int line = first; line <= std::min(count, each + distance); ++line)
                lines.insert(line);
            if (distance >= count) break;
        }
        return lines;
    }
};

// Costliest first.
std::vector<source_file> files_to_show(const history& past, const std::vector<line_cost>& costs,
                                       const source_options& chosen) {
    std::map<std::filesystem::path, source_file> by_path;
    const auto file_of = [&](const std::string& path) -> source_file& {
        return by_path.try_emplace(source_key(path), source_file{path}).first->second;
    };
    for (std::size_t i = 0; i < costs.size(); ++i) {
        const place& where = past.places[costs[i].place];
        source_file& file = file_of(where.path);
        file.costs[where.line] = costs[i];
        file.seconds += costs[i].seconds;
        if (i < chosen.most_costly_lines) file.wanted.insert(where.line);
    }
    for (const trace::frame& each : chosen.also_shown) file_of(each.file).wanted.insert(each.line);

    std::vector<source_file> files;
    for (const auto& [key, each] : by_path) {
        if (!each.wanted.empty()) files.push_back(each);
    }
    std::ranges::stable_sort(files, std::greater(), &source_file::seconds);
    return files;
}

page::fields figures_of(const line_cost& cost, double most_seconds) {
    const auto size = [](std::uint64_t bytes) { return bytes == 0 ? "" : format_bytes(bytes); };
    return {{"has_cost", true},
            {"faults", cost.fault_count == 0 ? "" : with_commas(cost.fault_count)},
            {"to_gpu", size(cost.to_gpu_bytes)},
            {"to_host", size(cost.to_host_bytes)},
            {"remote", size(cost.remote_bytes)},
            {"time", cost.seconds > 0 ? time_text(cost.seconds) : ""},
            {"percent", cost.seconds > 0 ? std::ceil(100 * cost.seconds / most_seconds) : 0}};
}

std::vector<page::fields> rows_of(const source_file& file, const std::set<int>& lines,
                                  double most_seconds) {
    std::vector<page::fields> rows;
    int last = 0;
    for (const int line : lines) {
        const auto cost = file.costs.find(line);
        page::fields& row = rows.emplace_back(
            cost == file.costs.end() ? page::fields{} : figures_of(cost->second, most_seconds));
        const bool has_text = line >= 1 && line <= std::ssize(file.text);
        row.insert(row.end(), {{"line", line},
                               {"follows_gap", last != 0 && line != last + 1},
                               {"code", has_text ? file.text[line - 1] : ""}});
        last = line;
    }
    return rows;
}

}  // namespace

source_listing::source_listing(const history& past, const source_options& chosen) {
    const std::vector<line_cost> costs = line_costs_of(past);
    const double most_seconds = costs.empty() ? 0 : costs.front().seconds;
    std::size_t room = chosen.most_whole_lines;
    std::vector<page::fields> files;
    for (source_file& file : files_to_show(past, costs, chosen)) {
        file.read(chosen.traced_at);
        const bool is_whole = file.text.size() <= room;
        if (is_whole) room -= file.text.size();
        const shown_file& shown = files_[source_key(file.path)] = {
            fmt::format("{}-{}", chosen.id, files.size()),
            file.lines_within(is_whole ? static_cast<int>(file.text.size()) : context_lines)};
        // A folder outside the project is often a temporary one, and tells the reader nothing.
        const std::filesystem::path path = file.path;
        files.push_back({{"id", shown.id},
                         {"path", cut(path.is_absolute() ? path.filename() : path, 200)},
                         {file.state, true},
                         {"is_open", files.empty() || (is_whole && !file.text.empty())},
                         {"is_excerpt", shown.lines.size() < file.text.size()},
                         {"rows", rows_of(file, shown.lines, most_seconds)}});
    }
    if (files.empty()) return;

    std::vector<page::fields> shortcuts;
    for (const line_cost& each : costs) {
        if (shortcuts.size() == most_shortcuts || each.seconds == 0) break;
        shortcuts.push_back(
            {{"link", link_to(past.places[each.place])}, {"time", time_text(each.seconds)}});
    }
    const auto is_remote = [](const line_cost& each) { return each.remote_bytes != 0; };
    html_ = page::render(source_html, {{"files", files},
                                       {"shortcuts", shortcuts},
                                       {"has_remote", std::ranges::any_of(costs, is_remote)}});
}

page::markup source_listing::link_to(const std::string& path, int line) const {
    if (path.empty()) return {};
    const std::string name = page::escaped(cut(std::filesystem::path(path).filename()));
    const auto file = files_.find(source_key(path));
    if (file == files_.end() || !file->second.lines.contains(line))
        return {fmt::format("{}:{}", name, line)};
    return {fmt::format(R"(<a href="#{}-{}">{}:{}</a>)", file->second.id, line, name, line)};
}

}  // namespace report
