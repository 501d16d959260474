#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace pixeltrack {

struct step_time {
    std::string_view step;
    double seconds = 0;
};

// In the order in which the steps were first seen.
using step_times = std::vector<step_time>;

inline void add_time(step_times& times, std::string_view step, double seconds) {
    const auto found = std::find_if(times.begin(), times.end(),
                                    [&](const step_time& each) { return each.step == step; });
    (found != times.end() ? *found : times.emplace_back(step_time{step})).seconds += seconds;
}

}  // namespace pixeltrack
