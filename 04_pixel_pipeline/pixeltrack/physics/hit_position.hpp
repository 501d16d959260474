// Estimates where a particle crossed a module, to a fraction of a pixel, from its cluster.
#pragma once

#include <cmath>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

// A detector_geometry as a pointer, to host or to device memory.
struct geometry_view {
    sensor_shape sensor;
    const module_geometry* modules = nullptr;
};

// The two local axes differ only in these.
struct row_axis {
    static constexpr int pixel_count = rows_per_module;
    static constexpr float edge_error = 0.0050F;
    HOST_DEVICE static constexpr int edge(int row) { return row_edge(row); }
};

struct column_axis {
    static constexpr int pixel_count = columns_per_module;
    static constexpr float edge_error = 0.0085F;
    HOST_DEVICE static constexpr int edge(int column) { return column_edge(column); }
};

// How a particle from the detector's centre meets one axis of a module.
struct axis_incidence {
    float pitch;
    float thickness;
    float origin;         // the detector's centre, along this axis
    float origin_height;  // and across the sensor
};

struct axis_estimate {
    float position;
    float error;
    std::int16_t size;
};

template <class axis>
HOST_DEVICE axis_estimate estimate_axis(const cluster_extent& extent, const axis_response& response,
                                        const axis_incidence& incidence) {
    const int first_width = axis::edge(extent.first + 1) - axis::edge(extent.first);
    const int last_width = axis::edge(extent.last + 1) - axis::edge(extent.last);
    const int pixel_count = extent.last - extent.first + 1;
    const bool at_edge = extent.first == 0 || extent.last == axis::pixel_count - 1;

    // Start midway between the two end pixels, measured from the module's middle.
    const int twice_middle =
        axis::edge(extent.first + 1) + axis::edge(extent.last) - axis::edge(axis::pixel_count);
    float position = response.lorentz_shift + incidence.pitch * (0.5F * twice_middle);

    // Then lean toward the end that holds more charge, since the particle crossed more of it.
    const auto first_charge = static_cast<std::int64_t>(extent.first_charge);
    const auto last_charge = static_cast<std::int64_t>(extent.last_charge);
    const std::int64_t difference = last_charge - first_charge;
    const std::int64_t sum = difference == 0 ? 1 : last_charge + first_charge;
    if (pixel_count > 1) {
        const float slope = (position - incidence.origin) * (-1.0F / incidence.origin_height);
        float width = fabsf(incidence.thickness * slope - response.lorentz_width);
        if (pixel_count > 2 || width > incidence.pitch) {
            width = incidence.pitch * 0.5F * (first_width + last_width);
        }
        position += 0.5F * (static_cast<float>(difference) / static_cast<float>(sum)) * width;
    }

    const float error = at_edge            ? axis::edge_error
                        : pixel_count > 1  ? response.long_cluster_error
                        : first_width == 1 ? response.one_pixel_error
                                           : response.one_wide_pixel_error;

    const int imbalance = static_cast<int>(8 * (difference < 0 ? -difference : difference) / sum);
    const int eighths = 8 * (axis::edge(extent.last + 1) - axis::edge(extent.first)) - imbalance;
    const int size = eighths < 1023 ? eighths : 1023;
    return {position, error, static_cast<std::int16_t>(at_edge ? -size : size)};
}

// The azimuth as a 16-bit integer, so that differences wrap round the circle by themselves.
// Quirk: this polynomial is up to 2 units off the arctangent, which moves hits across cuts.
HOST_DEVICE inline std::int16_t integer_azimuth(float x, float y) {
    if (x == 0 && y == 0) return 0;
    const float ratio = (fabsf(x) - fabsf(y)) / (fabsf(x) + fabsf(y));
    const float v = x < 0 ? -ratio : ratio;
    const float v2 = v * v;
    const float from_diagonal =
        v * (-10422.177734375F +
             v2 * (3349.97412109375F + v2 * (-1525.589599609375F + v2 * 406.64190673828125F)));
    const int angle = (x < 0 ? 24576 : 8192) + static_cast<int>(from_diagonal);
    return static_cast<std::int16_t>(y < 0 ? -angle : angle);
}

HOST_DEVICE inline hit make_hit(const cluster& source, const geometry_view& geometry,
                                const vector3& beam) {
    const module_geometry& module = geometry.modules[source.module];
    const sensor_shape& sensor = geometry.sensor;
    const float thickness =
        source.module < barrel_module_count ? sensor.barrel_thickness : sensor.disk_thickness;
    const vector3& origin = module.origin_in_local;
    const axis_estimate x = estimate_axis<row_axis>(
        source.rows, module.x, {sensor.row_pitch, thickness, origin.x, origin.z});
    const axis_estimate y = estimate_axis<column_axis>(
        source.columns, module.y, {sensor.column_pitch, thickness, origin.y, origin.z});

    const vector3& u = module.x_axis;
    const vector3& v = module.y_axis;
    hit made;
    made.position = {u.x * x.position + v.x * y.position + module.centre.x - beam.x,
                     u.y * x.position + v.y * y.position + module.centre.y - beam.y,
                     u.z * x.position + v.z * y.position + module.centre.z - beam.z};
    made.r = sqrtf(made.position.x * made.position.x + made.position.y * made.position.y);
    made.phi = integer_azimuth(made.position.x, made.position.y);
    made.local_x = x.position;
    made.local_y = y.position;
    made.x_error = x.error;
    made.y_error = y.error;
    made.x_size = x.size;
    made.y_size = y.size;
    made.charge = source.charge;
    made.module = source.module;
    return made;
}

}  // namespace pixeltrack
