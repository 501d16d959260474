#pragma once

#include "acts/basics.hpp"

namespace acts {

// A particle in flight, on no surface in particular.
template <class scalar>
struct free_track {
    vector3<scalar> position;
    vector3<scalar> direction;  // of length 1
    scalar q_over_p = 0;        // charge over momentum
};

template <class to, class from>
HOST_DEVICE free_track<to> cast(const free_track<from>& track) {
    return {algebra::cast<to>(track.position), algebra::cast<to>(track.direction),
            static_cast<to>(track.q_over_p)};
}

}  // namespace acts
