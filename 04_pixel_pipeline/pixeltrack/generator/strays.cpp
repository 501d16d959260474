#include "pixeltrack/generator/strays.hpp"

#include <array>

#include "pixeltrack/generator/nominal_detector.hpp"

namespace pixeltrack::generator {
namespace {

// Fitted to the occupancy and the cluster sizes of each layer in CMS's event.
struct stray_population {
    double per_particle = 0;
    double deflection = 0;  // from the line that leads away from the collisions
    double curling_fraction = 0;
};
constexpr std::array<stray_population, 4> in_barrel_layer{
    {{0.52, 0.45, 0.04}, {0.55, 0.6, 0.02}, {0.47, 0.4, 0.12}, {0.35, 0.3, 0.11}}};
constexpr stray_population in_disk{0.26, 0.15, 0.08};

// Some are slow protons and the like, which ionise heavily.
constexpr double slow_fraction = 0.2;
constexpr double lowest_speed = 0.4;

// A point on the layer, likelier near the beam: the density falls in inverse proportion to radius.
crossing random_point(const detector_geometry& geometry, int layer, random_source& random) {
    constexpr double inner_edge_of_disk_cm = 4.5;
    const int first = first_module_of(layer);
    for (;;) {
        crossing point;
        point.module = first + random.below(first_module_of(layer + 1) - first);
        point.x = half_width_cm(geometry.sensor) * random.uniform(-1, 1);
        point.y = half_length_cm(geometry.sensor) * random.uniform(-1, 1);
        if (is_barrel(layer)) return point;
        const vec3 global = global_point(geometry.modules[point.module], point.x, point.y);
        if (random.chance(inner_edge_of_disk_cm / transverse(global))) return point;
    }
}

vec3 random_direction(const module_geometry& module, const crossing& point,
                      const stray_population& strays, random_source& random) {
    // The field has turned these any way round the beam. They leave the longest clusters.
    if (random.chance(strays.curling_fraction)) {
        const double phi = random.azimuth();
        return to_local(module, unit({std::cos(phi), std::sin(phi), random.gaussian(0.7)}));
    }
    // A sensor is a smaller target when seen from the side.
    const vec3 outward = unit(vec3{point.x, point.y, 0} - widened(module.origin_in_local));
    for (;;) {
        const vec3 direction = random.deflect(outward, strays.deflection);
        if (random.chance(std::abs(direction.z))) return direction;
    }
}

}  // namespace

std::vector<crossing> stray_crossings(const detector_geometry& geometry, int particle_count,
                                      random_source& random) {
    std::vector<crossing> crossings;
    for (int layer = 0; layer < layer_count; ++layer) {
        const stray_population& strays = is_barrel(layer) ? in_barrel_layer[layer] : in_disk;
        for (int left = random.poisson(strays.per_particle * particle_count); left > 0; --left) {
            crossing stray = random_point(geometry, layer, random);
            stray.direction =
                random_direction(geometry.modules[stray.module], stray, strays, random);
            if (random.chance(slow_fraction)) stray.speed = random.uniform(lowest_speed, 1);
            crossings.push_back(stray);
        }
    }
    return crossings;
}

}  // namespace pixeltrack::generator
