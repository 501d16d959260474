// Checks for flags that take a number, for use as option->transform(...). CLI::Range would let NaN
// through, and CLI11 would read 010 as octal.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdlib>

namespace pixeltrack {

inline CLI::Validator number_from(double lowest, double highest, bool whole = false) {
    const std::string range = fmt::format("{:.0f} to {:.0f}", lowest, highest);
    const auto check = [=](std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        const bool good = !text.empty() && *end == '\0' && value >= lowest && value <= highest &&
                          (!whole || value == std::trunc(value));
        if (!good) {
            return fmt::format("'{}' is not a {}number from {}", text, whole ? "whole " : "",
                               range);
        }
        if (whole) text = std::to_string(std::llround(value));
        return std::string();
    };
    return {check, range};
}

inline CLI::Validator whole_number_from(double lowest, double highest) {
    return number_from(lowest, highest, true);
}

}  // namespace pixeltrack
