// One step through any magnetic field by the fourth-order Runge-Kutta-Nystrom method, which solves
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

}  // namespace acts
