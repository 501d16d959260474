#include "report/html/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "report/html/words.hpp"
#include "report/table.hpp"
#include "trace/schema.hpp"

namespace report {
namespace {

constexpr std::size_t most_arrays = 16;
constexpr std::size_t most_flows = 8;

std::string number_cell(const std::string& html) {
    return "<td class=\"number\">" + html + "</td>";
}

// --- The runs side by side ---

struct column {
    const char* title;
    const char* style;  // of its bars. Columns of one unit share a scale, so that bars compare
    const char* unit;
    std::function<std::optional<double>(const run&)> value;
};

std::optional<double> known_if(bool is_known, std::uint64_t value) {
    return is_known ? std::optional<double>(value) : std::nullopt;
}

std::vector<column> columns_for(std::span<const run> runs) {
    std::vector<column> columns = {
        {"Time", "kernel", "seconds", &run::seconds},
        {"To the GPU", "to-gpu", "bytes",
         [](const run& row) { return known_if(row.has_bytes(), row.totals().total.h2d_bytes); }},
        {"To the host", "to-host", "bytes",
         [](const run& row) { return known_if(row.has_bytes(), row.totals().total.d2h_bytes); }},
        {"GPU faults", "fault", "faults",
         [](const run& row) { return known_if(row.has_faults(), row.totals().gpu_faults); }},
        {"CPU faults", "fault", "faults",
         [](const run& row) { return known_if(row.has_faults(), row.totals().cpu_faults); }}};
    const std::vector<column> if_any = {
        {"GPU to GPU", "to-gpu", "bytes",
         [](const run& row) { return known_if(row.has_bytes(), row.totals().total.d2d_bytes); }},
        {"Used in place", "range", "bytes", [](const run& row) {
             return known_if(row.has_bytes() && row.job.is_simulated(),
                             row.counts.value_or(counts{}).remote_bytes);
         }}};
    for (const column& each : if_any) {
        if (std::ranges::any_of(runs, [&](const run& row) { return each.value(row) > 0; }))
            columns.push_back(each);
    }
    return columns;
}

std::string bar_cell(const column& shown, const run& row, double largest) {
    const std::optional<double> value = shown.value(row);
    if (!value) return "<td class=\"muted\">not counted</td>";
    const std::string_view unit = shown.unit;
    std::string text = unit == "seconds" ? time_text(*value)
                       : unit == "bytes" ? format_bytes(*value)
                                         : with_commas(*value);
    if (const auto& range = row.printed.spread; range && unit == "seconds") {
        text += fmt::format(" <small class=\"muted\">{} to {} in {} runs</small>",
                            time_text(range->least_seconds), time_text(range->most_seconds),
                            range->trials);
    }
    const double percent = *value > 0 ? std::max(100 * *value / largest, 1.0) : 0;
    return fmt::format(R"(<td>{}<i class="meter {}" style="width:{:.0f}%"></i></td>)", text,
                       shown.style, percent);
}

std::string verdict_on(std::span<const run> runs) {
    std::vector<const run*> timed;
    for (const run& each : runs) {
        if (each.status == status::ok && each.seconds() > 0) timed.push_back(&each);
    }
    if (timed.size() < 2) return "";
    const auto seconds = [](const run* each) { return each->seconds().value_or(0); };
    std::ranges::stable_sort(timed, {}, seconds);
    const run& best = *timed.front();
    const run& worst = *timed.back();
    // Within a fiftieth, or with ranges that overlap, there is no telling two runs apart.
    const auto ties = [&](const run* each) {
        const bool overlaps =
            best.printed.spread && each->printed.spread &&
            each->printed.spread->least_seconds <= best.printed.spread->most_seconds;
        return overlaps || seconds(each) < 1.02 * seconds(&best);
    };
    if (ties(&worst)) return "<p>All take about the same time.</p>";
    std::vector<std::string> winners;
    for (const run* each : timed) {
        if (ties(each)) winners.push_back(as_code(each->job.variant));
    }
    return fmt::format("<p>{} {} quickest{}; {} takes {:.{}f} times as long.</p>", listed(winners),
                       winners.size() == 1 ? "is" : "are",
                       best.job.is_simulated() ? " in the model" : "", as_code(worst.job.variant),
                       seconds(&worst) / seconds(&best),
                       seconds(&worst) < 2 * seconds(&best) ? 2 : 1);
}

// --- The allocations ---

std::string story_of(const history& past, const flow& part) {
    const std::string to = processor_name(part.to);
    const std::string who = part.to == trace::cpu ? "The host"
                            : part.kernel.empty() ? "The GPU"
                                                  : "Kernel " + as_code(part.kernel);
    switch (part.why) {
        case reason::copy:
            return "Copied to " + to;
        case reason::fault:
            return who + (part.size_bytes != 0 ? " faults" : " faults; nothing moves");
        case reason::neighbour:
            return "Carried along by a fault on " + as_code(past.arrays[part.culprit].name);
        case reason::prefetch:
            return "Prefetched to " + to;
        case reason::eviction:
            return "Evicted to make room";
        case reason::launch:
            return "Moved to " + to + " by the launch";
        case reason::advice:
            return "Moved to " + to + " by advice";
        case reason::remote:
            return who + " uses " + format_bytes(part.size_bytes) + " in place";
        case reason::touch:
            break;
    }
    return "The host touches it, with no fault";
}

std::string flow_row(const history& past, const flow& part) {
    const place& line = past.places[part.place];
    const std::string moved =
        part.size_bytes == 0 || part.why == reason::remote ? "" : format_bytes(part.size_bytes);
    return fmt::format(
        "<tr class=\"flow\"><td>{}</td><td title=\"{}\">{} {}</td>{}{}{}<td></td></tr>\n",
        story_of(past, part), as_html(line.code, 110), as_html(line.label()),
        line.code.empty() ? "" : as_code(line.code, 56),
        number_cell(part.to == trace::cpu ? "" : moved),
        number_cell(part.to == trace::cpu ? moved : ""),
        number_cell(part.fault_count == 0 ? "" : with_commas(part.fault_count)));
}

std::string account_rows(const history& past, const account& sums) {
    const array& memory = past.arrays[sums.array];
    const std::string made_at = past.places[memory.place].label();
    const std::string about =
        sums.array == 0
            ? ""
            : fmt::format("{}, {}{}{}", format_bytes(memory.size_bytes),
                          trace::name_of(memory.kind),
                          memory.count > 1 ? ", " + counted(memory.count, "allocation") : "",
                          made_at.empty() ? "" : ", from " + as_html(made_at));
    std::string html =
        fmt::format("<tr class=\"array\"><th>{}</th><td class=\"muted\">{}</td>{}{}{}{}</tr>\n",
                    as_code(memory.name), about, number_cell(format_bytes(sums.to_gpu_bytes)),
                    number_cell(format_bytes(sums.to_host_bytes)),
                    number_cell(past.header.has_paging ? with_commas(sums.fault_count) : "–"),
                    number_cell(sums.array == 0 ? "–" : with_commas(sums.crossings)));
    for (std::size_t i = 0; i < std::min(sums.flows.size(), most_flows); ++i)
        html += flow_row(past, sums.flows[i]);
    if (sums.flows.size() > most_flows) {
        html += "<tr class=\"flow muted\"><td colspan=\"6\">and " +
                counted(sums.flows.size() - most_flows, "smaller flow") + "</td></tr>\n";
    }
    return html;
}

}  // namespace

std::string comparison_of(std::span<const run> runs) {
    const std::vector<column> columns = columns_for(runs);
    std::map<std::string, double> largest;
    std::string html = "<div class=\"scroll\"><table class=\"compare\"><thead><tr><th></th>";
    for (const column& each : columns) {
        html += fmt::format("<th>{}</th>", each.title);
        for (const run& row : runs)
            largest[each.unit] = std::max(largest[each.unit], each.value(row).value_or(0));
    }
    html += "</tr></thead>\n";

    std::set<std::string> notes;
    for (const run& row : runs) {
        html += "<tr><th>" + as_code(row.job.variant) + "</th>";
        if (row.status == status::failed) {
            html += fmt::format("<td colspan=\"{}\"><b>Failed:</b> {}</td>", columns.size(),
                                as_html(row.failure, 300));
        } else {
            for (const column& each : columns) html += bar_cell(each, row, largest[each.unit]);
        }
        html += "</tr>\n";
        notes.insert({note_on_counts(row), row.remarks});
    }
    html += "</table></div>\n" + verdict_on(runs);

    if (std::ranges::count(runs, status::differs, &run::status) != 0) {
        html +=
            "<p class=\"warning\"><b>The variants give different results,</b> so at least one is "
            "wrong.</p>";
    }
    notes.erase("");
    for (const std::string& each : notes)
        html += "<p class=\"muted\">" + as_html(each, 400) + "</p>";
    return html;
}

std::string allocation_table(const history& past, const std::vector<account>& accounts) {
    if (accounts.empty()) return "";
    std::string html =
        R"(<div class="scroll"><table class="arrays"><thead><tr><th>Allocation, and why it moved</th><th>Line</th><th class="number">To the GPU</th>)"
        R"(<th class="number">To the host</th><th class="number">Faults</th><th class="number">Crossings</th></tr></thead>)";
    for (std::size_t i = 0; i < std::min(accounts.size(), most_arrays); ++i)
        html += account_rows(past, accounts[i]);
    html += "</table></div>\n";
    if (accounts.size() <= most_arrays) return html;
    std::uint64_t other_bytes = 0;
    for (const account& each : std::span(accounts).subspan(most_arrays))
        other_bytes += each.moved_bytes();
    return html + fmt::format("<p class=\"muted\">{} moved {} in all.</p>",
                              counted(accounts.size() - most_arrays, "other array"),
                              format_bytes(other_bytes));
}

}  // namespace report
