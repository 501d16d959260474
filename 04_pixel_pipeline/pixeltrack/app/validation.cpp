#include "pixeltrack/app/validation.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace pixeltrack {

std::string count_mismatch(const expected_counts& found, const expected_counts& expected) {
    std::string text;
    const auto compare = [&](const char* name, std::int64_t got, std::int64_t wanted,
                             std::int64_t slack) {
        if (std::abs(got - wanted) <= slack) return;
        text += fmt::format("{}{} {}, expected {}", text.empty() ? "" : "; ", got, name, wanted);
        if (slack > 0) text += fmt::format(" +/- {}", slack);
    };
    // The largest whole number that is strictly below 1.2%.
    const std::int64_t track_slack = (std::int64_t{expected.tracks} * 12 - 1) / 1000;

    compare("modules", found.modules, expected.modules, 0);
    compare("digis", found.digis, expected.digis, 0);
    compare("clusters", found.clusters, expected.clusters, 0);
    compare("tracks", found.tracks, expected.tracks, track_slack);
    compare("vertices", found.vertices, expected.vertices, 1);
    return text;
}

}  // namespace pixeltrack
