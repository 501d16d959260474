// Numbers as people type them.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <type_traits>

namespace text {

// Nothing unless all of `text` is a decimal number from `least` to `most`.
template <class Number>
std::optional<Number> number_in(std::string_view text, std::type_identity_t<Number> least,
                                Number most) {
    Number value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool is_whole = error == std::errc() && stop == text.data() + text.size();
    if (is_whole && value >= least && value <= most) return value;
    return std::nullopt;
}

}  // namespace text
