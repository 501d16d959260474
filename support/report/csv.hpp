// A profile as results.csv, whose columns docs/profile.md describes.
#pragma once

#include <span>
#include <string>

#include "report/run.hpp"

namespace report {

// Raised whenever a column changes its meaning. Adding a column does not raise it.
inline constexpr int csv_format_version = 1;

std::string to_csv(std::span<const run> runs);

// `text`, quoted if a CSV file needs that.
std::string as_cell(const std::string& text);

// The command as one would type it into a shell.
std::string command_line(const job& task);

}  // namespace report
