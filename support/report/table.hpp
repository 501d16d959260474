// A profile as text for a terminal or a batch log: no colour, and at most 100 columns.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "report/run.hpp"

namespace report {

// Runs that are comparable with each other.
using group = std::vector<const run*>;
std::vector<group> groups_of(std::span<const run> runs);

// Which counts are absent and why, or nothing.
std::string note_on_counts(const run& row);

// A table for each workload and back end, then a key to the columns that appeared.
std::string to_tables(std::span<const run> runs);

// "12 B", "4.0 KiB", "1.5 MiB".
std::string format_bytes(std::uint64_t size_bytes);

// "12.3 us", "4.56 ms", "1.20 s".
std::string format_seconds(double seconds);

// "1.20 ms to 1.31 ms in 5".
std::string format_spread(const spread& times);

}  // namespace report
