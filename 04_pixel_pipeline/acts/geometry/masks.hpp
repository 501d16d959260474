// A mask is the outline of a surface, in the surface's own frame. Each says whether a point of
// that surface is inside, once the outline has been widened by `margin` all round.
#pragma once

#include "acts/basics.hpp"

namespace acts {

// Which array a mask is in. This tag, and a switch, take the place of a virtual call.
enum class shape : std::uint8_t { rectangle, trapezoid, ring, cylinder };

// The first three lie in the plane z = 0.
template <class scalar>
struct rectangle {
    scalar half_x;
    scalar half_y;

    HOST_DEVICE bool contains(const vector3<scalar>& local, scalar margin) const {
        return fabs(local[0]) <= half_x + margin && fabs(local[1]) <= half_y + margin;
    }
};

template <class scalar>
struct trapezoid {
    scalar half_x_below;  // at y = -half_y
    scalar half_x_above;
    scalar half_y;

    HOST_DEVICE bool contains(const vector3<scalar>& local, scalar margin) const {
        const scalar height = (local[1] + half_y) / (2 * half_y);
        const scalar half_x = half_x_below + height * (half_x_above - half_x_below);
        return fabs(local[0]) <= half_x + margin && fabs(local[1]) <= half_y + margin;
    }
};

template <class scalar>
struct ring {
    scalar inner_radius;
    scalar outer_radius;

    HOST_DEVICE bool contains(const vector3<scalar>& local, scalar margin) const {
        const scalar radius = sqrt(square(local[0]) + square(local[1]));
        return radius >= inner_radius - margin && radius <= outer_radius + margin;
    }
};

// Round the z axis.
template <class scalar>
struct cylinder {
    scalar radius;
    scalar half_z;

    HOST_DEVICE bool contains(const vector3<scalar>& local, scalar margin) const {
        return fabs(local[2]) <= half_z + margin;
    }
};

}  // namespace acts
