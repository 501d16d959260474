// Places the 1856 modules: on ladders round the barrel, and on the turbine-like blades of the
// disks.
#include <array>
#include <cmath>
#include <numbers>

#include "pixeltrack/generator/nominal_detector.hpp"
#include "pixeltrack/generator/vec3.hpp"

namespace pixeltrack::generator {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr vec3 beam_axis{0, 0, 1};

constexpr sensor_shape sensor{.barrel_thickness = 0.0285F,
                              .disk_thickness = 0.029F,
                              .row_pitch = 0.01F,
                              .column_pitch = 0.015F};

constexpr std::array<double, 4> barrel_radius_cm{2.90, 6.76, 10.87, 15.98};
constexpr int modules_per_ladder = 8;
constexpr double module_spacing_cm = 6.7;
constexpr double ladder_stagger_cm = 0.165;  // in and out by turns, so that neighbours overlap

// A disk is two rings of blades, and a blade carries a module on each face.
struct ring {
    int blade_count = 0;
    double radius_cm = 0;
    double start_cm = 0;  // the nearest blade's distance behind the front of the disk
    double step_cm = 0;   // each quarter of the ring climbs in z like a staircase
    double lean = 0;      // of the blade's outer end, away from the collisions
};
constexpr std::array<ring, 2> rings{{{22, 7.78, 2.06, 0.4, 12 * degree}, {34, 12.78, 0, 0.25, 0}}};
constexpr std::array<double, 3> disk_front_cm{29.91, 37.41, 46.91};
constexpr double blade_twist = 20 * degree;  // makes particles cross two pixels, which helps
constexpr double face_offset_cm = 0.49;      // sideways from the middle of the blade
constexpr double face_height_cm = 0.09;
constexpr double face_splay = 5.5 * degree;  // the two modules open outwards like a fan

// The tangent of the angle by which the magnetic field turns the drifting charge. It is smaller
// near the beam, where the sensors run at a higher voltage.
constexpr std::array<double, 4> barrel_lorentz_tangent{0.25, 0.30, 0.34, 0.38};
constexpr double disk_lorentz_tangent = 0.29;

// Position errors of a long cluster, of one pixel, and of one wide pixel.
using errors_cm = std::array<float, 3>;
constexpr errors_cm x_errors{0.0010F, 0.0015F, 0.0040F};
constexpr errors_cm barrel_y_errors{0.0020F, 0.0043F, 0.0087F};
constexpr errors_cm disk_y_errors{0.0015F, 0.0020F, 0.0050F};

// Math libraries differ in the last bit of a sine, which would show wherever terms cancel.
float rounded(double value) {
    return static_cast<float>(std::llround(value * 1e7)) / 1e7F;
}

vector3 rounded(const vec3& a) {
    return {rounded(a.x), rounded(a.y), rounded(a.z)};
}

axis_response response(double lorentz_width_cm, const errors_cm& errors) {
    const float width = rounded(lorentz_width_cm);
    return {width / 2, width, errors[0], errors[1], errors[2]};
}

module_geometry place(int layer, std::uint32_t detector_id, const vec3& centre, const vec3& y_axis,
                      const vec3& z_axis) {
    const vec3 x_axis = cross(y_axis, z_axis);
    // Charge drifts along the local z axis, and is pushed across both that and the field.
    const double push_cm = is_barrel(layer)
                               ? barrel_lorentz_tangent[layer] * sensor.barrel_thickness
                               : disk_lorentz_tangent * sensor.disk_thickness;
    return {.detector_id = detector_id,
            .x = response(push_cm * y_axis.z, x_errors),
            .y = response(-push_cm * x_axis.z, is_barrel(layer) ? barrel_y_errors : disk_y_errors),
            .origin_in_local =
                rounded(-1 * vec3{dot(centre, x_axis), dot(centre, y_axis), dot(centre, z_axis)}),
            .centre = rounded(centre),
            .x_axis = rounded(x_axis),
            .y_axis = rounded(y_axis),
            .z_axis = rounded(z_axis)};
}

vec3 outward(double azimuth) {
    return {std::cos(azimuth), std::sin(azimuth), 0};
}

void add_barrel_layer(detector_geometry& geometry, int layer) {
    const int first_ladder = first_module_of(layer) / modules_per_ladder;
    const int ladder_count = first_module_of(layer + 1) / modules_per_ladder - first_ladder;
    for (int ladder = 0; ladder < ladder_count; ++ladder) {
        const vec3 radial = outward(360 * degree * (ladder + 0.5) / ladder_count);
        const double facing = ladder % 2 == 0 ? 1 : -1;  // an inner ladder faces the beam
        const double radius_cm = barrel_radius_cm[layer] + facing * ladder_stagger_cm;
        for (int position = 0; position < modules_per_ladder; ++position) {
            const double z = (position + 0.5 - 0.5 * modules_per_ladder) * module_spacing_cm;
            const std::uint32_t id =
                1 << 28 | 1 << 25 | (layer + 1) << 20 | (ladder + 1) << 12 | (position + 1) << 2;
            geometry.modules.push_back(place(layer, id, radius_cm * radial + z * beam_axis,
                                             -1 * beam_axis, facing * radial));
        }

        const double end_z = 0.5 * modules_per_ladder * module_spacing_cm;
        const std::array summary{
            0.0, radius_cm * radial.x, radius_cm * radial.y, radius_cm, -end_z, end_z};
        for (std::size_t i = 0; i < summary.size(); ++i) {
            geometry.ladders[i][first_ladder + ladder] = rounded(summary[i]);
        }
    }
}

// One face of each blade. The two ends of the detector are mirror images.
void add_disk_panels(detector_geometry& geometry, int layer, int panel) {
    const int disk = (layer - plus1) % 3;
    const bool positive_z = layer < minus1;
    const vec3 away = (positive_z ? 1 : -1) * beam_axis;
    const double facing = panel == 2 ? 1 : -1;
    int blade = 0;
    for (const ring& ring : rings) {
        for (int i = 0; i < ring.blade_count; ++i) {
            const vec3 radial = outward(360 * degree * i / ring.blade_count);
            const vec3 round = cross(beam_axis, radial);
            const vec3 along = std::cos(ring.lean) * radial + std::sin(ring.lean) * away;
            const vec3 untwisted = std::cos(ring.lean) * away - std::sin(ring.lean) * radial;
            const vec3 normal = std::cos(blade_twist) * untwisted + std::sin(blade_twist) * round;
            const vec3 across = std::cos(blade_twist) * round - std::sin(blade_twist) * untwisted;

            const int blades_per_half = ring.blade_count / 2;
            const int stair = i % blades_per_half % ((blades_per_half + 1) / 2);
            const double distance_cm = disk_front_cm[disk] + ring.start_cm + stair * ring.step_cm;
            const vec3 centre = ring.radius_cm * radial + distance_cm * away +
                                facing * (face_offset_cm * across + face_height_cm * normal);
            const std::uint32_t id = 1 << 28 | 2 << 25 | (positive_z ? 2 : 1) << 23 |
                                     (disk + 1) << 18 | ++blade << 12 | panel << 10 | 1 << 2;
            const vec3 y_axis =
                std::cos(face_splay) * along + facing * std::sin(face_splay) * across;
            geometry.modules.push_back(place(layer, id, centre, y_axis, facing * normal));
        }
    }
}

}  // namespace

detector_geometry nominal_geometry() {
    detector_geometry geometry;
    geometry.sensor = sensor;
    for (int layer = b1; layer <= b4; ++layer) add_barrel_layer(geometry, layer);
    for (int layer = plus1; layer <= minus3; ++layer) {
        for (int panel : {2, 1}) add_disk_panels(geometry, layer, panel);
    }
    const float first_disk_z = rounded(disk_front_cm[0] + rings[0].start_cm);
    geometry.first_disk_z = {first_disk_z, -first_disk_z};
    return geometry;
}

}  // namespace pixeltrack::generator
