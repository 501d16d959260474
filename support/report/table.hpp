// A profile as text for a terminal or a batch log: no colour, and at most 100 columns.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "report/run.hpp"

namespace report {

// A table for each workload and back end, then a key to the columns that appeared.
std::string to_tables(std::span<const run> runs);

// "12 B", "4.0 KiB", "1.5 MiB".
std::string format_bytes(std::uint64_t size_bytes);

// "12.3 us", "4.56 ms", "1.20 s".
std::string format_seconds(double seconds);

}  // namespace report
