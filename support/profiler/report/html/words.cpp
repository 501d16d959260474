#include "report/html/parts.hpp"

namespace report {

page::markup as_code(const std::vector<std::string>& names) {
    std::vector<std::string> all = names;
    for (std::string& each : all) each = "<code>" + page::escaped(cut(each)) + "</code>";
    return {listed(all)};
}

std::string time_text(double seconds) {
    std::string text = text::format_seconds(seconds);
    return text.ends_with(" us") ? text.replace(text.size() - 2, 1, "µ") : text;
}

std::string title_of(const history& past, const event& shown) {
    const std::string& name = past.arrays[shown.array].name;
    switch (shown.kind) {
        case event_kind::faults:
            return counted(shown.count, "fault") + (shown.array == 0 ? "" : " on " + name);
        case event_kind::copy:
        case event_kind::paging:
            return (shown.array == 0 ? "" : name + ", ") + format_bytes(shown.size_bytes);
        case event_kind::driver:
            return shown.name + (shown.array == 0 ? "" : " on " + name);
        case event_kind::fill:
            return "memset";
        default:
            return shown.name;
    }
}

}  // namespace report
