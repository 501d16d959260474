// Numbers and lines, as verdicts show them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/numbers.hpp"

namespace grading {

inline constexpr auto count_text = text::with_commas;  // "2,097,152"
inline constexpr auto size_text = text::format_bytes;  // "2.0 MiB"
using text::counted;                                   // "1 fault", "2 faults"

inline std::string bytes_text(std::uint64_t size_bytes) {
    return count_text(size_bytes) + " bytes";
}

std::vector<std::string> lines_of(std::string_view text);

// At most `max_lines` lines of `text`, each indented by two spaces and ended.
std::string indented(std::string_view text, std::size_t max_lines = SIZE_MAX);

inline bool holds(std::string_view text, std::string_view phrase) {
    return text.find(phrase) != text.npos;
}

std::string replaced(std::string text, std::string_view from, std::string_view to);

// An environment variable, or "" if it is not set.
std::string variable(const char* name);

}  // namespace grading
