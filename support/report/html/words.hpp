// The small pieces of text that all parts of the report share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/html/history.hpp"

namespace report {

// These give HTML. Texts from a program are cut to `most_bytes`, so that none can swell the page.
std::string as_html(const std::string& text, std::size_t most_bytes = 80);
std::string as_code(const std::string& text, std::size_t most_bytes = 80);
std::string listed(const std::vector<std::string>& items);  // "a, b and c", or "... and 7 more"

// These give plain text.
std::string with_commas(std::uint64_t count);                       // "12,285"
std::string counted(std::uint64_t count, const std::string& noun);  // "1 fault", "2 faults"
std::string time_text(double seconds);                              // "12.3 µs"
std::string processor_name(int processor);                      // "the host", "the GPU", "GPU 1"
std::string title_of(const history& past, const event& shown);  // "input, 8.0 MiB"

}  // namespace report
