// The names of the moments between which pixeltrack's events are timed. They appear in a trace, so
// that its reader can leave out the warm-up.
#pragma once

namespace pixeltrack {

inline constexpr const char* clock_starts = "clock starts";
inline constexpr const char* clock_stops = "clock stops";

}  // namespace pixeltrack
