// What really happened in a generated event. Positions are global, not relative to the beam spot.
#pragma once

#include <vector>

#include "pixeltrack/generator/vec3.hpp"

namespace pixeltrack::generator {

// A charged pion, as it leaves its vertex.
struct true_particle {
    int vertex = 0;
    int charge = 0;
    double pt_gev = 0;
    double eta = 0;
    double phi = 0;

    bool operator==(const true_particle&) const = default;
};

// A particle's passage through a sensor, if it fired a pixel. The cluster that holds the pixel
// named here is the particle's, and may be another's too. A cluster that holds none is unrelated.
struct true_hit {
    int particle = 0;
    int module = 0;
    int row = 0;  // of the pixels that fired, the one where the particle left most charge
    int column = 0;
    double local_x = 0;  // where it crossed the middle plane of the sensor
    double local_y = 0;

    bool operator==(const true_hit&) const = default;
};

struct event_truth {
    std::vector<vec3> vertices;  // the first is the hard collision's
    std::vector<true_particle> particles;
    std::vector<true_hit> hits;  // by particle, in the order of its flight

    bool operator==(const event_truth&) const = default;
};

}  // namespace pixeltrack::generator
