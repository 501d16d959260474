#include <cmath>

#include "study/results.hpp"
#include "text/numbers.hpp"

extern "C" const char study_html[], study_css[];

namespace study {
namespace {

using table = std::vector<page::fields>;

const std::vector<std::string> managed_variants(all_variants.begin() + 1, all_variants.end());

table modules_table(const results& part) {
    if (part.plain_variant().empty()) return {};
    std::vector<std::string> names = modules;
    names.insert(names.begin(), "conditions");
    table lines;
    for (const std::string& name : names) {
        std::vector<std::string> cells;
        for (const std::string& variant : managed_variants) {
            const std::vector<row> rows =
                part.curve(variant, name == "conditions" ? name : alone(name), 1);
            const auto share = rows.empty() ? std::nullopt : part.fraction_of_explicit(rows[0]);
            cells.push_back(rows.empty() ? "–" : throughput_text(rows[0]));
            if (share) cells.back() += " (" + percent(*share) + ")";
        }
        lines.push_back({{"name", name}, {"cells", cells}});
    }
    return lines;
}

table counts_table(const results& part) {
    if (!part.is_simulated()) return {};
    table lines;
    const auto add = [&](const std::string& variant, const std::string& scope) {
        const std::vector<row> rows = part.curve(variant, scope, 1);
        if (rows.empty()) return;
        const auto& counts = rows[0].result.per_event;
        std::vector<std::string> cells;
        for (const char* name : {"cpu_faults", "gpu_faults"})
            cells.push_back(text::rounded(counts.at(name)));
        for (const char* name : {"h2d_bytes", "d2h_bytes", "remote_bytes"})
            cells.push_back(text::format_bytes(std::llround(counts.at(name))));
        lines.push_back({{"scope", scope}, {"variant", variant}, {"cells", cells}});
    };
    add("explicit", "none");
    for (const std::string& scope : scopes) {
        for (const std::string& variant : all_variants) add(variant, scope);
    }
    return lines;
}

// One line for each cause, since a single one can stop a hundred tasks.
table warnings(const results& part) {
    std::map<std::string, std::string> tasks_by_note;
    for (const row& each : part.rows) {
        if (each.result.note.empty()) continue;
        std::string& tasks =
            tasks_by_note[(each.is_ok() ? "Note" : "Left out") + (": " + each.result.note)];
        tasks += (tasks.empty() ? "" : ", ") + std::to_string(each.number);
    }
    table lines;
    for (const auto& [note, tasks] : tasks_by_note)
        lines.push_back({{"note", note}, {"tasks", tasks}});
    return lines;
}

page::fields section(const results& part) {
    table findings;
    for (const auto& [question, published, here] : findings_of(part))
        findings.push_back({{"question", question}, {"here", here}, {"published", published}});
    table batches;
    for (const int size : part.batch_sizes()) {
        batches.push_back(
            {{"size", size}, {"is_batched", size > 1}, {"figures", figures_of(part, size)}});
    }
    table points;
    for (const row& each : part.rows) {
        points.push_back({{"task", each.number},
                          {"run", description(each.work)},
                          {"rate", each.is_ok() ? throughput_text(each) : each.result.status}});
    }
    return {{"is_simulated", part.is_simulated()},
            {"label", part.label()},
            {"machine", part.machine()},
            {"method", part.method},
            {"warnings", warnings(part)},
            {"findings", findings},
            {"batches", batches},
            {"modules", modules_table(part)},
            {"variants", managed_variants},
            {"streams", part.rows.front().work.streams},
            {"counts", counts_table(part)},
            {"points", points}};
}

}  // namespace

std::string to_page(const std::vector<results>& parts) {
    constexpr std::string_view title = "Unified memory in the CMS pixel reconstruction";
    table sections;
    for (const results& part : parts) sections.push_back(section(part));
    const page::fields given = {
        {"title", title}, {"is_split", parts.size() > 1}, {"parts", sections}};
    return page::document(title, page::render(study_html, given), study_css);
}

}  // namespace study
