// Findings as plain text, for those who cannot open a page where they work.

#include <fmt/format.h>

#include <algorithm>

#include "report/analysis/wording.hpp"
#include "text/numbers.hpp"
#include "trace/file.hpp"

namespace report {
namespace {

std::string in_backticks(const std::string& name) {
    return "`" + name + "`";
}

// A name from the program may hold control characters.
std::string paragraph(const std::string& lead, std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, '?');
    return wrapped(lead, text);
}

}  // namespace

std::string findings_text(const std::filesystem::path& trace, const std::string& within,
                          brevity limits) {
    const history past = history_of(trace::read(trace), within);
    const std::vector<account> accounts = accounts_of(past);
    const auto time_of = [](double seconds) {
        return seconds < least_shown_seconds ? "" : text::format_seconds(seconds);
    };
    std::string text;
    std::size_t count = 0;
    std::uint64_t most_ns = 0;
    for (const finding& each : ranked_findings(past, accounts)) {
        // These change how the other findings are to be read.
        const bool is_caveat = each.kind == finding_kind::cold_start ||
                               each.kind == finding_kind::untimed ||
                               each.kind == finding_kind::thrashing;
        const bool is_wanted = each.charges.empty() ? is_caveat && limits.most_lines != 0
                                                    : count++ < limits.most_findings;
        most_ns = std::max(most_ns, each.charges.empty() ? 0 : each.sum.cost_ns);
        // A passenger is worth telling however small, since nothing in the source shows it.
        const bool is_trifle = each.kind != finding_kind::passengers && past.has_costs &&
                               !each.charges.empty() && 50 * each.sum.cost_ns < most_ns;
        if (!is_wanted || is_trifle) continue;
        const worded_finding worded =
            put_into_words(past, accounts, each, in_backticks, limits.most_lines);
        text += paragraph(fmt::format("  {:>11}  ", time_of(worded.seconds)),
                          worded.headline + " " + worded.comment);
        for (const worded_finding::line& part : worded.lines) {
            const std::string place = cut(past.places[part.place].label());
            text += paragraph(fmt::format("{:>24}  ", time_of(part.seconds)),
                              (place.empty() ? "" : place + ": ") + part.text);
        }
    }
    return text;
}

}  // namespace report
