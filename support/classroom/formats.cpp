#include "classroom/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "workbook/grading/text.hpp"

namespace classroom {
namespace {

using grading::replaced;

// The length of the printable UTF-8 character that `text` starts with, or 0.
std::size_t printable_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text[0]);
    if (first < 0x80) return first >= ' ' && first != 0x7f ? 1 : 0;
    const std::size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
    if (first < 0xc0 || first > 0xf4 || text.size() < length) return 0;
    char32_t code = first & (0x7f >> length);
    for (const unsigned char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) return 0;
        code = code << 6 | (next & 0x3f);
    }
    constexpr char32_t least_by_length[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool is_barred_from_xml =
        (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return code < least_by_length[length] || is_barred_from_xml ? 0 : length;
}

// A spreadsheet runs a cell that starts like a formula, even in quotes, unless it has an
// apostrophe.
std::string as_cell(const std::string& name) {
    const std::string text = one_line(name);
    const std::size_t start = text.find_first_not_of(' ');
    const bool is_formula = start != text.npos && text.find_first_of("=+-@") == start;
    return (is_formula ? "\"'" : "\"") + replaced(text, "\"", "\"\"") + "\"";
}

std::string as_xml(const std::string& text) {
    const std::string plain = replaced(replaced(text, "&", "&amp;"), "\"", "&quot;");
    return replaced(replaced(plain, "<", "&lt;"), ">", "&gt;");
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
        const std::size_t length = printable_length(text);
        line += length > 0 ? std::string(text.substr(0, length))
                           : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return line;
}

std::string printable_lines(const std::string& text) {
    std::string lines;
    for (const std::string& line : grading::lines_of(replaced(text, "\t", " ")))
        lines += one_line(line) + "\n";
    return lines;
}

std::string to_csv(const plan& planned, const std::vector<marks>& all) {
    // Without the byte-order mark, Excel garbles accents.
    std::string text = "\xEF\xBB\xBFstudent,passed,total";
    for (const workbook::exercise& each : planned.exercises) text += "," + each.name();
    text += ",format_version\n";
    for (std::size_t i = 0; i < all.size(); ++i) {
        text += fmt::format("{},{},{}", as_cell(planned.students[i]), count_passed(all[i]),
                            all[i].size());
        for (const mark& each : all[i]) text.append(",").append(word_for(each.result));
        text += fmt::format(",{}\n", gradebook_format_version);
    }
    return text;
}

std::string to_junit(const plan& planned, const std::vector<marks>& all) {
    std::string suites;
    marks whole_class;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::string name = as_xml(one_line(planned.students[i]));
        suites += fmt::format("  <testsuite name=\"{}\" {}>\n", name, tally_for_junit(all[i]));
        for (std::size_t k = 0; k < all[i].size(); ++k) {
            const mark& given = all[i][k];
            whole_class.push_back(given);
            suites += fmt::format(R"(    <testcase classname="{}" name="{}">)", name,
                                  planned.exercises[k].name());
            if (given.result != result::pass) {
                suites += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                                      is_final(given.result) ? "failure" : "error",
                                      word_for(given.result), as_xml(printable_lines(given.text)));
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
    std::string text = fmt::format(
        "{}: {} of {} passed.\n"
        "Each run had {} s of processor time and {} MiB of memory. `make check EX=name` repeats a "
        "check.\n",
        one_line(name), count_passed(given), given.size(), allowed.seconds, allowed.memory_mib);
    for (const mark& each : given) text += "\n" + printable_lines(each.text);
    return text;
}

}  // namespace classroom
