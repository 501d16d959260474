#include "workbook/grading/text.hpp"

#include <algorithm>
#include <cstdlib>

namespace grading {

std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

std::string indented(std::string_view text, std::size_t max_lines) {
    constexpr std::size_t max_columns = 400;
    std::string result;
    for (const std::string& line : lines_of(text)) {
        if (max_lines-- == 0) return result + "  ...\n";
        result += (line.empty() ? "" : "  ") + line.substr(0, max_columns) + "\n";
    }
    return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace grading
