#include "pixeltrack/generator/strays.hpp"

#include <array>

#include "pixeltrack/generator/nominal_detector.hpp"

namespace pixeltrack::generator {
namespace {

// Fitted to the occupancy and the cluster sizes of each layer in CMS's event.
struct stray_population {
    double per_particle = 0;
    double wild_fraction = 0;  // these fly any way at all, and leave the longest clusters
    double deflection = 0;     // of the others, from the line that leads away from the collisions
};
constexpr std::array<stray_population, 4> in_barrel_layer{
    {{0.35, 0.15, 0.2}, {0.35, 0.2, 0.3}, {0.3, 0.25, 0.3}, {0.25, 0.25, 0.3}}};
constexpr stray_population in_disk{0.2, 0.2, 0.15};

constexpr double wild_deflection = 100;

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

}  // namespace

std::vector<crossing> stray_crossings(const detector_geometry& geometry, int particle_count,
                                      random_source& random) {
    std::vector<crossing> crossings;
    for (int layer = 0; layer < layer_count; ++layer) {
        const stray_population& strays = is_barrel(layer) ? in_barrel_layer[layer] : in_disk;
        for (int left = random.poisson(strays.per_particle * particle_count); left > 0; --left) {
            crossing stray = random_point(geometry, layer, random);
            const vec3 origin = widened(geometry.modules[stray.module].origin_in_local);
            const bool wild = random.chance(strays.wild_fraction);
            stray.direction = random.deflect(unit(vec3{stray.x, stray.y, 0} - origin),
                                             wild ? wild_deflection : strays.deflection);
            crossings.push_back(stray);
        }
    }
    return crossings;
}

}  // namespace pixeltrack::generator
