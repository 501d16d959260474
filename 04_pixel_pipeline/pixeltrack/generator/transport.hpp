// Follows a particle along its helix from sensor to sensor. All the matter is in the modules: each
// one that it crosses deflects it and slows it down.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "pixeltrack/generator/random.hpp"
#include "pixeltrack/generator/truth.hpp"

namespace pixeltrack::generator {

// A passage through the middle plane of a sensor, in the module's own coordinates.
struct crossing {
    int module = 0;
    double x = 0;
    double y = 0;
    vec3 direction;
    double speed = 1;  // as a fraction of light's
};

class transport {
public:
    explicit transport(const detector_geometry& geometry);  // which must outlive this

    std::vector<crossing> follow(const true_particle& particle, const vec3& vertex,
                                 random_source& random) const;

private:
    struct flight;

    // Moves by one step, or less if a sensor is in the way, in which case it is returned.
    std::optional<crossing> advance(flight& state, int module_just_left) const;

    const detector_geometry* geometry_;
    // Space is cut into cubes. Each lists the modules that a step starting in it could reach.
    std::vector<std::vector<std::uint16_t>> modules_near_;
};

}  // namespace pixeltrack::generator
