#include "report/html/parts.hpp"

extern "C" const char finding_html[];

namespace report {

std::vector<page::markup> findings_of(const history& past, const std::vector<account>& accounts,
                                      const source_listing& source) {
    constexpr std::size_t most_findings = 7;
    constexpr std::size_t most_lines = 3;
    const name_style style = [](const std::string& name) { return as_code({name}).source; };
    const auto time_of = [](double seconds) {
        return seconds < least_shown_seconds ? "" : time_text(seconds);
    };

    std::vector<page::markup> items;
    for (const finding& each : ranked_findings(past, accounts)) {
        if (!each.charges.empty() && items.size() >= most_findings) continue;
        const worded_finding worded = put_into_words(past, accounts, each, style, most_lines);
        std::vector<page::fields> lines;
        for (const worded_finding::line& part : worded.lines) {
            const place& where = past.places[part.place];
            lines.push_back({{"time", time_of(part.seconds)},
                             {"line", source.link_to(where)},
                             {"text", page::markup{part.text}},
                             {"code", cut(where.code, 110)}});
        }
        items.push_back(page::render(finding_html, {{"time", time_of(worded.seconds)},
                                                    {"headline", page::markup{worded.headline}},
                                                    {"comment", page::markup{worded.comment}},
                                                    {"lines", lines}}));
    }
    return items;
}

}  // namespace report
