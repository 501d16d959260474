// Where the fit hands over to the propagation.
#pragma once

#include "acts/propagation/nystrom_step.hpp"
#include "acts/tracking/kalman.hpp"
#include "field/field.hpp"

namespace acts {

// A fitted track, taken back into the beam's volume so that no module is behind it.
HOST_DEVICE inline free_track<float> start_of(const fit_result& fit) {
    constexpr double retreat_mm = 10;
    const parameters& x = fit.innermost.x;
    const double path_mm = -retreat_mm / sin(x[par::theta]);
    return cast<float>(
        try_step(free_track_of(x, bottom_layer), path_mm, field::uniform{field_tesla}).end);
}

}  // namespace acts
