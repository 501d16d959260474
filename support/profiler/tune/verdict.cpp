#include "tune/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/analysis/wording.hpp"
#include "report/html/report.hpp"
#include "text/numbers.hpp"

namespace tune {
namespace {

using report::wrapped;
using text::format_bytes;

std::string row(const char* name, const simulated_run& run) {
    return fmt::format("  {:<28}{:>12}{:>12}{:>12}{:>12}\n", name, format_bytes(run.moved_bytes()),
                       text::format_seconds(1e-9 * run.time_ns),
                       text::with_commas(run.totals.gpu_faults),
                       text::with_commas(run.totals.cpu_faults));
}

std::string saving_of(const offer& made) {
    const std::string bytes = format_bytes(std::abs(made.saved_bytes));
    return fmt::format("Saves {}{}", text::format_seconds(1e-9 * made.saved_ns),
                       made.saved_bytes == 0  ? ", and moves the same bytes"
                       : made.saved_bytes > 0 ? " and " + bytes
                                              : ", though " + bytes + " more moves");
}

}  // namespace

std::string terminal_text(const verdict& found, bool is_in_words) {
    std::string text = fmt::format(
        "{}: simulated, with times {}\n\n  {:<28}{:>12}{:>12}{:>12}{:>12}\n", found.title,
        found.written.totals.modelled_label(), "", "moved", "time", "GPU faults", "CPU faults");
    text += row("as written", found.written);
    if (found.tuned) text += row("tuned", *found.tuned);
    if (found.least_bytes)
        text += fmt::format("  {:<28}{:>12}\n", "least for its data flow",
                            format_bytes(*found.least_bytes));

    for (int number = 1; const offer& each : found.offers) {
        text += '\n';
        for (const explained_change& change : each.changes) {
            text += &change == &each.changes.front()
                        ? wrapped(fmt::format("{:<3}", fmt::format("{}.", number++)), change.title)
                        : wrapped("   ", "Together with that: " + change.title);
            text += wrapped("   ", change.reason);
            if (is_in_words) continue;
            for (const explained_edit& made : change.edits) {
                text += fmt::format("   {}:{}: {}\n", made.file, made.line, made.how);
                for (const std::string& call : made.calls) text += "       " + call + '\n';
            }
        }
        text += "   " + saving_of(each) + ".\n";
    }
    text += '\n' + wrapped("", found.conclusion);
    if (!found.remarks.empty()) text += "\nBeyond hints\n";
    for (const std::string& each : found.remarks) text += wrapped("  - ", each);
    return text;
}

void write_page(const verdict& found, const std::vector<std::filesystem::path>& traces,
                const std::filesystem::path& folder) {
    report::tuning tuning = {{}, found.conclusion, found.least_bytes, found.remarks};
    for (const offer& each : found.offers) {
        report::change& told = tuning.changes.emplace_back(
            report::change{each.changes[0].edits[0].file, each.changes[0].edits[0].line, "", "",
                           each.saved_bytes, 1e-9 * each.saved_ns});
        for (const explained_change& change : each.changes) {
            told.title += change.title + ". ";
            told.reason += change.reason + ' ';
            for (const explained_edit& made : change.edits) {
                told.call += fmt::format("{}// Line {}: {}\n{}", told.call.empty() ? "" : "\n",
                                         made.line, made.how, fmt::join(made.calls, "\n"));
            }
        }
    }
    report::section shown = {.title = found.title, .tuning = tuning};
    for (const std::filesystem::path& each : traces) {
        const bool is_tuned = !shown.runs.empty();
        shown.runs.push_back(
            {{.task = {.variant = is_tuned ? "tuned" : "as written", .backend = "sim"},
              .counts = is_tuned ? found.tuned->totals : found.written.totals},
             each});
    }
    report::write_report(folder, "Tuning " + found.title, {shown});
}

}  // namespace tune
