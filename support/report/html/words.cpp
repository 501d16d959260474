#include "report/html/words.hpp"

#include "page/page.hpp"
#include "report/table.hpp"

namespace report {

std::string as_html(const std::string& text, std::size_t most_bytes) {
    if (text.size() <= most_bytes) return page::escaped(text);
    while (most_bytes > 0 && (text[most_bytes] & 0xc0) == 0x80)
        --most_bytes;  // not within a character
    return page::escaped(text.substr(0, most_bytes)) + "…";
}

std::string as_code(const std::string& text, std::size_t most_bytes) {
    return "<code>" + as_html(text, most_bytes) + "</code>";
}

std::string listed(const std::vector<std::string>& items) {
    constexpr std::size_t most_items = 4;
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const bool is_last = i + 1 == items.size();
        if (i == most_items && !is_last)
            return text + " and " + with_commas(items.size() - i) + " more";
        text += (i == 0 ? "" : is_last ? " and " : ", ") + items[i];
    }
    return text;
}

std::string with_commas(std::uint64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
    return digits;
}

std::string counted(std::uint64_t count, const std::string& noun) {
    return with_commas(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string time_text(double seconds) {
    std::string text = format_seconds(seconds);
    return text.ends_with(" us") ? text.replace(text.size() - 2, 1, "µ") : text;
}

std::string processor_name(int processor) {
    if (processor == trace::cpu) return "the host";
    return processor == 0 ? "the GPU" : "GPU " + std::to_string(processor);
}

std::string title_of(const history& past, const event& shown) {
    const std::string& name = past.arrays[shown.array].name;
    switch (shown.kind) {
        case event_kind::faults:
            return counted(shown.count, "fault") + (shown.array == 0 ? "" : " on " + name);
        case event_kind::copy:
        case event_kind::paging:
            return (shown.array == 0 ? "" : name + ", ") + format_bytes(shown.size_bytes);
        case event_kind::fill:
            return "memset";
        default:
            return shown.name;
    }
}

}  // namespace report
