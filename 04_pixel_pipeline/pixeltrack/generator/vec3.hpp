// Points and directions. The generator works in double precision, so that its own rounding never
// shows in a comparison with the reconstruction.
#pragma once

#include <cmath>

#include "pixeltrack/data/conditions.hpp"

namespace pixeltrack::generator {

struct vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    bool operator==(const vec3&) const = default;
};

constexpr vec3 widened(const vector3& a) {
    return {a.x, a.y, a.z};
}

constexpr vec3 operator+(const vec3& a, const vec3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

constexpr vec3 operator-(const vec3& a, const vec3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

constexpr vec3 operator*(double factor, const vec3& a) {
    return {factor * a.x, factor * a.y, factor * a.z};
}

constexpr double dot(const vec3& a, const vec3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

constexpr vec3 cross(const vec3& a, const vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline vec3 unit(const vec3& a) {
    return 1 / std::sqrt(dot(a, a)) * a;
}

// The length of the part across the beam.
inline double transverse(const vec3& a) {
    return std::sqrt(a.x * a.x + a.y * a.y);
}

// A global direction along a module's own axes. For a point, subtract the module's centre first.
constexpr vec3 to_local(const module_geometry& module, const vec3& a) {
    return {dot(a, widened(module.x_axis)), dot(a, widened(module.y_axis)),
            dot(a, widened(module.z_axis))};
}

constexpr vec3 global_point(const module_geometry& module, double local_x, double local_y) {
    return widened(module.centre) + local_x * widened(module.x_axis) +
           local_y * widened(module.y_axis);
}

}  // namespace pixeltrack::generator
