#include "classroom/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "page/page.hpp"
#include "text/csv.hpp"
#include "text/utf8.hpp"
#include "workbook/grading/text.hpp"

namespace classroom {
namespace {

// Raised whenever a column changes its meaning.
constexpr int gradebook_format_version = 1;

// A spreadsheet runs a cell that starts like a formula, even in quotes, unless it has an
// apostrophe.
text::cell student_cell(const std::string& name) {
    const std::string line = one_line(name);
    const std::size_t start = line.find_first_not_of(' ');
    const bool is_formula = start != line.npos && line.find_first_of("=+-@") == start;
    return {"student", (is_formula ? "'" : "") + line, /*is_always_quoted=*/true};
}

std::ptrdiff_t count_passed(const marks& given) {
    return std::ranges::count(given, result::pass, &mark::result);
}

std::string tally_for_junit(const marks& given) {
    const std::ptrdiff_t final_count = std::ranges::count_if(given, is_final, &mark::result);
    return fmt::format(R"(tests="{}" failures="{}" errors="{}")", given.size(),
                       final_count - count_passed(given), std::ssize(given) - final_count);
}

}  // namespace

std::string one_line(std::string_view text) {
    std::string line;
    while (!text.empty()) {
        const std::size_t length = text::printable_length(text);
        line += length > 0 ? std::string(text.substr(0, length))
                           : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return line;
}

std::string printable_lines(const std::string& text) {
    std::string lines;
    for (const std::string& line : grading::lines_of(grading::replaced(text, "\t", " ")))
        lines += one_line(line) + "\n";
    return lines;
}

std::string to_csv(const plan& planned, const std::vector<marks>& all) {
    std::vector<std::vector<text::cell>> rows(all.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        rows[i] = {student_cell(planned.students[i]),
                   {"passed", std::to_string(count_passed(all[i]))},
                   {"total", std::to_string(all[i].size())}};
        for (std::size_t k = 0; k < all[i].size(); ++k)
            rows[i].push_back({planned.exercises[k].name(), word_for(all[i][k].result)});
        rows[i].push_back({"format_version", std::to_string(gradebook_format_version)});
    }
    // Without the byte-order mark, Excel garbles accents.
    return "\xEF\xBB\xBF" + text::to_csv(rows);
}

std::string to_junit(const plan& planned, const std::vector<marks>& all) {
    std::string suites;
    marks whole_class;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::string name = page::escaped(one_line(planned.students[i]));
        suites += fmt::format("  <testsuite name=\"{}\" {}>\n", name, tally_for_junit(all[i]));
        for (std::size_t k = 0; k < all[i].size(); ++k) {
            const mark& given = all[i][k];
            whole_class.push_back(given);
            suites += fmt::format(R"(    <testcase classname="{}" name="{}">)", name,
                                  planned.exercises[k].name());
            if (given.result != result::pass) {
                suites += fmt::format(
                    R"(<{0} message="{1}">{2}</{0}>)", is_final(given.result) ? "failure" : "error",
                    word_for(given.result), page::escaped(printable_lines(given.text)));
            }
            suites += "</testcase>\n";
        }
        suites += "  </testsuite>\n";
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
        tally_for_junit(whole_class), suites);
}

std::string to_feedback(const std::string& name, const marks& given, const limits& allowed) {
    std::string text =
        fmt::format("{}: {} of {} passed.\n", one_line(name), count_passed(given), given.size());
    const auto was_checked = [](result each) { return each <= result::not_yet; };
    if (std::ranges::any_of(given, was_checked, &mark::result)) {
        text += fmt::format(
            "Each run had {} s of processor time and {} MiB of memory. `make check EX=name` "
            "repeats a check.\n",
            allowed.seconds, allowed.memory_mib);
    }
    for (const mark& each : given) text += "\n" + printable_lines(each.text);
    return text;
}

}  // namespace classroom
