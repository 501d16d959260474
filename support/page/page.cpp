#include "page/page.hpp"

#include <fmt/format.h>

#include <bit>

namespace page {
namespace {

// The bytes in the character that starts `text`, or 0 if XML does not allow it.
std::size_t character_length(std::string_view text) {
    const auto first = static_cast<unsigned char>(text.front());
    if (first < 0x80) return first >= ' ' || first == '\n' || first == '\t' ? 1 : 0;

    const std::size_t length = std::countl_one(first);
    if (length < 2 || length > 4 || length > text.size()) return 0;
    char32_t code = first & (0x7fU >> length);
    for (const unsigned char next : text.substr(1, length - 1)) {
        if ((next & 0xc0) != 0x80) return 0;
        code = code << 6 | (next & 0x3f);
    }
    const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    const bool is_reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= least && code <= 0x10ffff && !is_reserved ? length : 0;
}

}  // namespace

std::string escaped(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        switch (text.front()) {
            case '&':
                safe += "&amp;";
                break;
            case '<':
                safe += "&lt;";
                break;
            case '>':
                safe += "&gt;";
                break;
            case '"':
                safe += "&quot;";
                break;
            case '\'':
                safe += "&#39;";
                break;
            default:
                safe += length == 0 ? "\uFFFD" : text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return safe;
}

std::string document(std::string_view title, std::string_view body, std::string_view more_style) {
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}{}</style>
</head>
<body>
<main>
{}
</main>
</body>
</html>
)",
                       escaped(title), style_sheet(), more_style, body);
}

}  // namespace page
