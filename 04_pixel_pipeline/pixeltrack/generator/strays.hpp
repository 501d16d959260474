// Most clusters belong to no particle from a vertex. They come from decays, from photons that
// convert, from nuclear collisions in the detector's matter, and from slow particles curling back.
// None of that is followed here: a stray crosses one sensor and is gone.
#pragma once

#include <vector>

#include "pixeltrack/generator/transport.hpp"

namespace pixeltrack::generator {

// Their number is in proportion to that of the particles from the vertices.
std::vector<crossing> stray_crossings(const detector_geometry& geometry, int particle_count,
                                      random_source& random);

}  // namespace pixeltrack::generator
