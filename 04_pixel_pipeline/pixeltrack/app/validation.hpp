// The CMS benchmark's check of an event against the counts stored with the data set.
#pragma once

#include <string>

#include "pixeltrack/data/raw_event.hpp"

namespace pixeltrack {

// Says which counts are wrong, or returns "" if none is. Modules, digis and clusters must be equal,
// tracks less than 1.2% off, and vertices 1 off at most. The benchmark needs that slack because
// its own results vary with the order of its threads.
std::string count_mismatch(const expected_counts& found, const expected_counts& expected);

}  // namespace pixeltrack
