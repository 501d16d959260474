#include "pixeltrack/generator/transport.hpp"

#include <algorithm>

#include "pixeltrack/generator/nominal_detector.hpp"

namespace pixeltrack::generator {
namespace {

constexpr double pion_mass_gev = 0.13957;
constexpr double slowest_gev = 0.03;  // a particle of less momentum stops

// A module and its share of the supports and cables, in radiation lengths.
constexpr double barrel_material = 0.015;
constexpr double disk_material = 0.02;
constexpr double loss_gev_per_radiation_length = 0.036;  // as in silicon
constexpr double most_grazing_cosine = 0.05;             // a flatter path leaves by the side

// Steps are short enough that a helix meets a plane at most once in each.
constexpr double step_cm = 1;
constexpr int most_steps = 200;  // ends the flight of a slow particle that circles on the spot

// A particle that leaves this cylinder is lost in the detectors beyond.
constexpr int volume_radius_cm = 20;
constexpr int volume_half_length_cm = 56;
constexpr int cube_cm = 2;
constexpr int cubes_across = 2 * volume_radius_cm / cube_cm;
constexpr int cubes_along = 2 * volume_half_length_cm / cube_cm;

bool in_volume(const vec3& point) {
    return transverse(point) < volume_radius_cm && std::abs(point.z) < volume_half_length_cm;
}

struct cube {
    int x = 0;
    int y = 0;
    int z = 0;

    int index() const { return (z * cubes_across + y) * cubes_across + x; }
};

cube nearest_cube(const vec3& point) {
    const auto along = [](double position_cm, int count) {
        return static_cast<int>(std::clamp(position_cm / cube_cm + 0.5 * count, 0.0, count - 1.0));
    };
    return {along(point.x, cubes_across), along(point.y, cubes_across),
            along(point.z, cubes_along)};
}

vec3 magnitudes(const vector3& a) {
    return {std::abs(a.x), std::abs(a.y), std::abs(a.z)};
}

double height_above(const module_geometry& module, const vec3& point) {
    return dot(point - widened(module.centre), widened(module.z_axis));
}

// Highland's formula for the deviation of the angle, in a plane.
double scattering_angle(double radiation_lengths, double momentum_gev, double speed) {
    return 0.0136 / (speed * momentum_gev) * std::sqrt(radiation_lengths) *
           (1 + 0.038 * std::log(radiation_lengths));
}

}  // namespace

struct transport::flight {
    vec3 position;
    vec3 direction;
    double momentum_gev = 0;
    int charge = 0;

    double energy_gev() const {
        return std::sqrt(momentum_gev * momentum_gev + pion_mass_gev * pion_mass_gev);
    }
    double speed() const { return momentum_gev / energy_gev(); }

    // Further along the same helix. A positive particle turns clockwise, as seen from z > 0.
    flight after(double path_cm) const {
        const double turn_per_cm = -charge * field_gev_per_cm / momentum_gev;
        const double sine = std::sin(turn_per_cm * path_cm);
        const double cosine = std::cos(turn_per_cm * path_cm);
        const vec3 ahead{direction.x, direction.y, 0};
        const vec3 left{-direction.y, direction.x, 0};
        const vec3 up{0, 0, direction.z};
        return {position + 1 / turn_per_cm * (sine * ahead + (1 - cosine) * left) + path_cm * up,
                cosine * ahead + sine * left + up, momentum_gev, charge};
    }

    void pass_through(double radiation_lengths, random_source& random) {
        const double beta = speed();
        direction =
            random.deflect(direction, scattering_angle(radiation_lengths, momentum_gev, beta));
        const double loss_gev = loss_gev_per_radiation_length * radiation_lengths / (beta * beta);
        const double left_gev = std::max(energy_gev() - loss_gev, pion_mass_gev);
        momentum_gev = std::sqrt(left_gev * left_gev - pion_mass_gev * pion_mass_gev);
    }
};

transport::transport(const detector_geometry& geometry)
    : geometry_(&geometry), modules_near_(cubes_across * cubes_across * cubes_along) {
    for (int index = 0; index < module_count; ++index) {
        const module_geometry& module = geometry.modules.at(index);
        const vec3 reach = half_width_cm(geometry.sensor) * magnitudes(module.x_axis) +
                           half_length_cm(geometry.sensor) * magnitudes(module.y_axis) +
                           vec3{step_cm, step_cm, step_cm};
        const cube low = nearest_cube(widened(module.centre) - reach);
        const cube high = nearest_cube(widened(module.centre) + reach);
        for (int z = low.z; z <= high.z; ++z) {
            for (int y = low.y; y <= high.y; ++y) {
                for (int x = low.x; x <= high.x; ++x) {
                    modules_near_[cube{x, y, z}.index()].push_back(index);
                }
            }
        }
    }
}

std::optional<crossing> transport::advance(flight& state, int module_just_left) const {
    // Each sensor that is found shortens the step, so the last one found is the nearest.
    std::optional<crossing> nearest;
    double path_cm = step_cm;
    flight end = state.after(path_cm);
    for (const int index : modules_near_[nearest_cube(state.position).index()]) {
        const module_geometry& module = geometry_->modules[index];
        const double start_height = height_above(module, state.position);
        const double end_height = height_above(module, end.position);
        if (index == module_just_left || start_height * end_height >= 0) continue;

        // Where the chord meets the plane, then a step of Newton's method on the helix itself.
        double to_plane_cm = path_cm * start_height / (start_height - end_height);
        flight there = state.after(to_plane_cm);
        const double slope = dot(there.direction, widened(module.z_axis));
        to_plane_cm =
            std::clamp(to_plane_cm - height_above(module, there.position) / slope, 0.0, path_cm);
        there = state.after(to_plane_cm);

        const vec3 local = to_local(module, there.position - widened(module.centre));
        if (std::abs(local.x) < half_width_cm(geometry_->sensor) &&
            std::abs(local.y) < half_length_cm(geometry_->sensor)) {
            nearest = {index, local.x, local.y, to_local(module, there.direction), state.speed()};
            path_cm = to_plane_cm;
            end = there;
        }
    }
    state = end;
    return nearest;
}

std::vector<crossing> transport::follow(const true_particle& particle, const vec3& vertex,
                                        random_source& random) const {
    const vec3 heading{std::cos(particle.phi), std::sin(particle.phi), std::sinh(particle.eta)};
    flight state{vertex, unit(heading), particle.pt_gev * std::cosh(particle.eta), particle.charge};

    std::vector<crossing> crossings;
    int module_just_left = no_module;
    for (int step = 0; step < most_steps; ++step) {
        if (state.momentum_gev < slowest_gev || !in_volume(state.position)) break;
        const std::optional<crossing> met = advance(state, module_just_left);
        module_just_left = met ? met->module : no_module;
        if (!met) continue;
        crossings.push_back(*met);
        const double material = met->module < barrel_module_count ? barrel_material : disk_material;
        const double cosine = std::max(std::abs(met->direction.z), most_grazing_cosine);
        state.pass_through(material / cosine, random);
    }
    return crossings;
}

}  // namespace pixeltrack::generator
