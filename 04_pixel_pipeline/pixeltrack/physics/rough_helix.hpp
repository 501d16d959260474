// The helix through three of a track's hits, which the fit then corrects.
#pragma once

#include <array>
#include <cmath>

#include "pixeltrack/data/detector.hpp"
#include "pixeltrack/physics/matrix.hpp"
#include "pixeltrack/physics/portable_math.hpp"

namespace pixeltrack {

// A vector in the transverse plane, which is at right angles to the beam.
struct planar {
    double x = 0;
    double y = 0;

    HOST_DEVICE planar operator+(planar b) const { return {x + b.x, y + b.y}; }
    HOST_DEVICE planar operator-(planar b) const { return {x - b.x, y - b.y}; }
    HOST_DEVICE planar operator*(double scale) const { return {x * scale, y * scale}; }
};

HOST_DEVICE inline double dot(planar a, planar b) {
    return a.x * b.x + a.y * b.y;
}

HOST_DEVICE inline double cross(planar a, planar b) {
    return a.x * b.y - a.y * b.x;
}

HOST_DEVICE inline double angle_between(planar from, planar to) {
    return portable_atan2(cross(from, to), dot(from, to));
}

// A hit as the fit sees it.
struct measurement {
    planar position;
    double z = 0;
    matrix<3> covariance;

    HOST_DEVICE double variance_along(double dx, double dy, double dz) const {
        return propagate(matrix<1, 3>{{{dx, dy, dz}}}, covariance)(0, 0);
    }
};

struct rough_helix {
    planar centre;
    double radius = 0;
    double charge = 0;  // +1 turns clockwise
    double slope = 0;   // dz per unit of transverse arc

    // The path's length over its transverse length, squared.
    HOST_DEVICE double stretch2() const { return 1 + slope * slope; }

    // The transverse arc to a point, from the closest approach to the beam.
    HOST_DEVICE double arc_to(planar point) const {
        return charge * radius * angle_between(point - centre, centre * -1);
    }

    // Highland's formula for the variance of the scattering angle over a stretch of path. The
    // material is spread evenly, 0.06 radiation lengths in 16 cm, and 0.7 is CMS's tuning.
    HOST_DEVICE double scattering_variance(double length) const {
        const double radiation_lengths = fabs(length) * 0.06 / 16;
        const double pt = field_gev_per_cm * radius < 20 ? field_gev_per_cm * radius : 20;
        const double correction = 1 + 0.038 * portable_log(radiation_lengths);
        return 0.7 * 0.0136 * 0.0136 * radiation_lengths * correction * correction /
               (pt * pt * stretch2());
    }
};

template <std::size_t n>
HOST_DEVICE rough_helix helix_through(const std::array<measurement, n>& hits) {
    // References, because copies here would stop g++ from vectorising a loop over tracks.
    const planar& first = hits[0].position;
    const planar& last = hits[n - 1].position;
    const planar a = hits[n / 2].position - first;
    const planar b = last - first;
    const planar to_centre =
        planar{dot(a, a) * b.y - dot(b, b) * a.y, dot(b, b) * a.x - dot(a, a) * b.x} *
        (0.5 / cross(a, b));

    rough_helix helix;
    helix.centre = first + to_centre;
    helix.radius = sqrt(dot(to_centre, to_centre));
    helix.charge = cross(hits[1].position - first, last - hits[n - 2].position) > 0 ? -1 : 1;
    const double turn = angle_between(first - helix.centre, last - helix.centre);
    helix.slope = -helix.charge * (hits[n - 1].z - hits[0].z) / (helix.radius * turn);
    return helix;
}

}  // namespace pixeltrack
