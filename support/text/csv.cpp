#include "text/csv.hpp"

namespace text {
namespace {

void add_cell(std::string& csv, const std::string& content, bool is_always_quoted) {
    if (!is_always_quoted && content.find_first_of(",\"\r\n") == std::string::npos) {
        csv += content + ',';
        return;
    }
    csv += '"';
    for (const char each : content) csv.append(each == '"' ? 2 : 1, each);
    csv += "\",";
}

}  // namespace

std::string to_csv(const std::vector<std::vector<cell>>& rows) {
    if (rows.empty()) return "";
    std::string csv;
    for (const cell& each : rows.front()) add_cell(csv, each.column, false);
    csv.back() = '\n';
    for (const std::vector<cell>& row : rows) {
        for (const cell& each : row) add_cell(csv, each.content, each.is_always_quoted);
        csv.back() = '\n';
    }
    return csv;
}

}  // namespace text
