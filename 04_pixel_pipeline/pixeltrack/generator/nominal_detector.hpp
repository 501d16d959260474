// A perfect detector, built from its nominal dimensions. No chip is faulty and none misaligned.
#pragma once

#include "pixeltrack/data/conditions.hpp"

namespace pixeltrack::generator {

// The same on every call: the seed of a data set decides only its events.
conditions nominal_conditions();

// The part of the above that says where the modules are.
detector_geometry nominal_geometry();

// From a sensor's centre to its edges.
constexpr double half_width_cm(const sensor_shape& sensor) {
    return 0.5 * row_edge(rows_per_module) * sensor.row_pitch;
}

constexpr double half_length_cm(const sensor_shape& sensor) {
    return 0.5 * column_edge(columns_per_module) * sensor.column_pitch;
}

}  // namespace pixeltrack::generator
