// Slow and plain ways to the same answers, for the tests to compare with.
#pragma once

#include <cmath>

#include "acts/serial.hpp"

namespace acts::judges {

struct crossing {
    index_t module;
    double path_mm;
    double inside_mm;  // from the module's nearest edge; negative for a near miss
};

// Bisects the helix against every module of the toy barrel. Keeps misses of under `near_mm`.
std::vector<crossing> crossings_of(const free_track<double>& track,
                                   const detector_arrays<double>& barrel, double near_mm);

// With no bins: every middle point of one event against every other point.
std::size_t count_doublets(const event_batch& event);

// The helix that is nearest to four hits, on layer 0, by Gauss-Newton least squares.
parameters least_squares(const space_point* points, const track_hits& hits, parameters start);

// Unlike std::max, this keeps a NaN.
inline void keep_worst(double& worst, double value) {
    if (value > worst || std::isnan(value)) worst = value;
}

}  // namespace acts::judges
