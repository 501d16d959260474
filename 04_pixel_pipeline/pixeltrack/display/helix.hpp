// The path that a track's fit describes. Places along it are given by their arc: the distance from
// the closest approach to the beam, as seen along the beam.
#pragma once

#include <cmath>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

class helix {
public:
    explicit helix(const track_fit& fit)
        : fit_(fit), curvature_(fit.charge_over_pt * field_gev_per_cm) {}

    bool is_finite() const {
        return std::isfinite(fit_.phi + fit_.tip + curvature_ + fit_.cot_theta + fit_.zip);
    }

    // In radians. A positive particle turns clockwise.
    float turn_over(float arc) const { return curvature_ * arc; }

    // Stepping along the chord, and not round the centre, stays exact for a straight track.
    vector3 at(float arc) const {
        const float half_turn = turn_over(arc) / 2;
        const float chord = half_turn == 0 ? arc : arc * std::sin(half_turn) / half_turn;
        return {fit_.tip * std::sin(fit_.phi) + chord * std::cos(fit_.phi - half_turn),
                -fit_.tip * std::cos(fit_.phi) + chord * std::sin(fit_.phi - half_turn),
                fit_.zip + fit_.cot_theta * arc};
    }

    // The arc to a point on the helix or near it, within the first half turn.
    float arc_to(const vector3& point) const {
        const vector3 start = at(0);
        const float chord = std::hypot(point.x - start.x, point.y - start.y);
        const float sine = std::fmin(1.0F, std::fabs(turn_over(chord)) / 2);
        return sine == 0 ? chord : chord * std::asin(sine) / sine;
    }

private:
    track_fit fit_;
    float curvature_;
};

}  // namespace pixeltrack
