#include "report/html/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/html/parts.hpp"
#include "system/files.hpp"
#include "trace/file.hpp"

extern "C" const char report_html[], report_css[], run_html[], panel_html[];

namespace report {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::pair<const char*, const char*>, 5> variant_meanings = {{
    {"explicit",
     "Device memory from cudaMalloc, which the program copies to and from pinned host memory."},
    {"managed",
     "One allocation from cudaMallocManaged, with no hints. Pages move when a processor faults on "
     "them."},
    {"prefetch",
     "Managed memory, which cudaMemPrefetchAsync moves ahead of its use, wherever explicit would "
     "copy."},
    {"advise",
     "Managed memory, with cudaMemAdvise saying how each array is used: ReadMostly, "
     "PreferredLocation or AccessedBy."},
    {"prefetch_advise", "Managed memory, with both the prefetches and the advice."},
}};

// Empty unless it is a workload's: a user's own program may be called managed.cu.
std::string meaning_of(const task& work) {
    for (const auto& [name, meaning] : variant_meanings) {
        if (work.variant == name && !work.workload.empty()) return meaning;
    }
    return "";
}

std::vector<page::fields> variants_in(const std::vector<section>& sections) {
    std::set<std::string> used;
    for (const section& part : sections) {
        for (const traced_run& each : part.runs) used.insert(meaning_of(each.run.task));
    }
    std::vector<page::fields> variants;
    for (const auto& [name, meaning] : variant_meanings) {
        if (used.contains(meaning)) variants.push_back({{"name", name}, {"meaning", meaning}});
    }
    return variants;
}

// A user's own program is shown whole if it fits. Of a workload, only the lines that matter.
source_listing source_of(const shown_run& shown, const traced_run& traced, const section& part,
                         const std::string& id, std::size_t most_bytes) {
    // An exercise's report must not print its answer.
    if (traced.run.task.variant == "solution" && !part.within.empty()) return {};

    const history& past = shown.past;
    source_options chosen = {.id = id, .traced_at = fs::last_write_time(traced.trace)};
    if (traced.run.task.workload.empty()) chosen.most_whole_lines = 3000;
    for (const account& each : shown.accounts) {
        const auto show = [&](const place& where) {
            if (!where.path.empty()) chosen.also_shown.push_back({where.path, where.line});
        };
        if (chosen.also_shown.size() >= chosen.most_costly_lines) break;
        show(past.places[past.arrays[each.array].place]);
        for (const flow& moved : each.flows) {
            if (moved.why == reason::touch) show(past.places[moved.place]);
        }
    }
    if (part.tuning && &traced == &part.runs.front()) {
        for (const change& each : part.tuning->changes) {
            if (!each.file.empty()) chosen.also_shown.push_back({each.file, each.line});
        }
    }
    for (; chosen.most_costly_lines > 0; chosen.most_costly_lines /= 2) {
        source_listing source(past, chosen);
        if (source.html().source.size() <= most_bytes) return source;
        chosen.most_whole_lines = 0;
        chosen.also_shown.resize(chosen.also_shown.size() / 2);
    }
    return {};
}

page::markup panel_of(const shown_run& shown, bool has_charts, std::size_t most_bytes) {
    const history& past = shown.past;
    constexpr std::size_t most_problems = 3;
    std::vector<std::string> problems;
    for (const std::string& each : past.problems) {
        if (problems.size() < most_problems && std::ranges::count(problems, cut(each, 1000)) == 0)
            problems.push_back(cut(each, 1000));
    }
    const std::vector<account>& accounts = shown.accounts;
    const std::vector<page::markup> findings = findings_of(past, accounts, shown.source);
    const page::markup allocations = allocations_of(past, accounts, shown.source);

    for (detail fineness; fineness.is_legible(); fineness = fineness.coarser()) {
        const page_map map = has_charts ? page_map_of(past, accounts, fineness) : page_map{};
        const page::markup timeline =
            has_charts ? timeline_of(past, fineness, shown.source) : page::markup{};
        page::markup panel = page::render(panel_html, {{"problems", problems},
                                                       {"findings", findings},
                                                       {"key", key_to(map.used)},
                                                       {"page_map", map.chart},
                                                       {"timeline", timeline},
                                                       {"kernels", kernels_of(past)},
                                                       {"allocations", allocations},
                                                       {"source", shown.source.html()}});
        if (panel.source.size() <= most_bytes) return panel;
    }
    page::markup brief = page::render(
        panel_html, {{"is_too_large", true}, {"problems", problems}, {"findings", findings}});
    if (brief.source.size() <= most_bytes) return brief;
    return page::render(panel_html, {{"is_too_large", true}, {"problems", ""}, {"findings", ""}});
}

// The run that has most to teach: the student's own, or the one with most faults.
std::size_t first_shown(const std::vector<run>& runs) {
    const auto interest = [](const run& each) {
        return std::tuple(each.task.variant == "yours", each.counts.has_value(),
                          each.totals().cpu_faults + each.totals().gpu_faults);
    };
    return std::ranges::max_element(runs, {}, interest) - runs.begin();
}

page::markup content_of(const run& row, const page::markup& panel, const std::string& perfetto) {
    const std::size_t kept_bytes = std::min<std::size_t>(row.output.size(), 2000);
    return page::render(run_html, {{"meaning", meaning_of(row.task)},
                                   {"panel", panel},
                                   {"has_failed", row.status == status::failed},
                                   {"failure", cut(row.failure, 1000)},
                                   {"output", row.output.substr(row.output.size() - kept_bytes)},
                                   {"command", cut(command_line(row.task.command), 400)},
                                   {"perfetto", cut(perfetto, 200)}});
}

page::fields section_of(const section& part, std::size_t number, const fs::path& folder,
                        std::size_t most_bytes_a_run) {
    // The rest is for the charts, which then stand apart from the runs' panels.
    if (part.tuning) most_bytes_a_run /= 2;
    std::vector<run> runs;
    std::vector<shown_run> compared;
    std::vector<page::fields> tabs;
    trace::header header;
    for (const traced_run& each : part.runs) {
        run& row = runs.emplace_back(each.run);
        page::markup panel;
        std::string perfetto;
        if (!each.trace.empty()) {
            const std::vector<trace::record> records = trace::read(each.trace);
            shown_run shown = {row.task.variant, history_of(records, part.within)};
            if (!each.perfetto.empty()) {
                write_perfetto(part.within.empty() ? shown.past : history_of(records),
                               each.perfetto);
                perfetto = each.perfetto.lexically_relative(folder);
            }
            header = shown.past.header;
            row.counts = shown.past.totals;
            const std::string id = fmt::format("line{}-{}", number, tabs.size());
            shown.source = source_of(shown, each, part, id, most_bytes_a_run / 2);
            panel = panel_of(shown, /*has_charts=*/!part.tuning, most_bytes_a_run);
            if (part.tuning) compared.push_back(std::move(shown));
        }
        tabs.push_back({{"tab", tabs.size()},
                        {"variant", cut(row.task.variant)},
                        {"content", content_of(row, panel, perfetto)}});
    }
    tabs[first_shown(runs)].emplace_back("is_open", true);
    return {{"part", number},
            {"title", cut(part.title)},
            {"is_simulated", runs.front().task.is_simulated()},
            {"platform", cut(header.platform)},
            {"card", cut(header.card)},
            {"tuning", part.tuning ? tuning_of(*part.tuning, compared) : page::markup{}},
            {"charts", side_by_side(compared, most_bytes_a_run * compared.size())},
            {"comparison", comparison_of(runs)},
            {"tabs", tabs}};
}

}  // namespace

void write_report(const fs::path& folder, const std::string& title,
                  const std::vector<section>& sections) {
    std::size_t run_count = 0;
    std::size_t simulated_count = 0;
    for (const section& part : sections) {
        run_count += part.runs.size();
        for (const traced_run& each : part.runs)
            simulated_count += each.run.task.is_simulated() ? 1 : 0;
    }
    std::vector<page::fields> parts(sections.size());
    for (std::size_t i = 0; i < sections.size(); ++i)
        parts[i] = section_of(sections[i], i, folder, most_report_bytes / run_count);

    const page::markup body =
        page::render(report_html, {{"title", cut(title, 200)},
                                   {"sections", parts},
                                   {"variants", variants_in(sections)},
                                   {"has_several", sections.size() > 1},
                                   {"has_simulated", simulated_count != 0},
                                   {"has_measured", simulated_count != run_count}});
    os::write_file(folder / "report.html",
                   page::document("Where the bytes went: " + title, body, report_css));
}

}  // namespace report
