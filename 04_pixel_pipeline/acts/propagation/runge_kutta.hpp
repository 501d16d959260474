// Steps through any magnetic field by the fourth-order Runge-Kutta-Nystrom method, which solves
// d(direction)/ds = kappa q/p direction x B. The field is a functor, as in field/field.hpp.
#pragma once

#include "acts/propagation/track.hpp"

namespace acts {

template <class scalar>
struct trial_step {
    free_track<scalar> end;
    scalar error_mm;  // an estimate, which is never 0
};

// One step of length h. The two middle stages share a look-up of the field, which leaves three.
template <class scalar, class field_type>
HOST_DEVICE trial_step<scalar> try_step(const free_track<scalar>& start, scalar h,
                                        const field_type& field) {
    const vector3<scalar> r = start.position;
    const vector3<scalar> t = start.direction;
    const scalar lambda = scalar(kappa) * start.q_over_p;

    const vector3<scalar> k1 = lambda * cross(t, field(r));
    const vector3<scalar> midway = field(r + h / 2 * t + h * h / 8 * k1);
    const vector3<scalar> k2 = lambda * cross(t + h / 2 * k1, midway);
    const vector3<scalar> k3 = lambda * cross(t + h / 2 * k2, midway);
    const vector3<scalar> k4 = lambda * cross(t + h * k3, field(r + h * t + h * h / 2 * k3));

    return {{r + h * t + h * h / 6 * (k1 + k2 + k3),
             normalised(t + h / 6 * (k1 + 2 * (k2 + k3) + k4)), start.q_over_p},
            fmax(h * h / 6 * norm(k1 - k2 - k3 + k4), scalar(1e-20))};
}

// Chooses each step's length so that its error stays near the tolerance. One serves one track.
template <class scalar, class field_type>
struct runge_kutta_stepper {
    field_type field;
    scalar tolerance_mm = 1e-4;
    scalar proposal_mm = 100;

    HOST_DEVICE scalar step(free_track<scalar>& track, scalar limit) {
        constexpr int max_tries = 20;
        constexpr scalar min_proposal_mm = 1e-4;

        scalar h = clamped(limit, -proposal_mm, proposal_mm);
        for (int tries = 1;; ++tries) {
            const trial_step<scalar> trial = try_step(track, h, field);
            // The error grows as the fourth power of the length.
            const auto growth = clamped<scalar>(sqrt(sqrt(tolerance_mm / trial.error_mm)), 0.25, 4);
            if (trial.error_mm > 4 * tolerance_mm && tries < max_tries) {
                h *= growth;
                continue;
            }
            // A step that a surface cut short says nothing against a longer one.
            const bool was_cut_short = h == limit && growth >= 1;
            proposal_mm = fmax(growth * fabs(h), was_cut_short ? proposal_mm : min_proposal_mm);
            track = trial.end;
            return h;
        }
    }
};

}  // namespace acts
