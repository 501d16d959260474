// Takes a track through a detector: the navigator says how far it may go, and a stepper moves it.
#pragma once

#include "acts/geometry/navigator.hpp"
#include "acts/propagation/track.hpp"

namespace acts {

// A stepper moves the track by at most `limit`, backwards if that is negative, and returns how far.
struct straight_stepper {
    template <class scalar>
    HOST_DEVICE scalar step(free_track<scalar>& track, scalar limit) const {
        track.position = track.position + limit * track.direction;
        return limit;
    }
};

constexpr double max_path_mm = 5000;
constexpr int max_steps = 1000;

enum class ending : std::uint32_t {
    left_detector,
    too_long,  // in path or in steps, as when a slow particle circles
    lost,      // it was not in the volume that it was said to start in, or holds a NaN
};

template <class scalar>
struct journey {
    free_track<scalar> track;  // at the end
    scalar path_mm = 0;
    int steps = 0;
    int modules = 0;  // how many it crossed
    acts::ending ending = ending::left_detector;
};

// Calls on_module(surface index, the journey so far) at each module, before counting it.
template <class scalar, class stepper_type, class function>
HOST_DEVICE journey<scalar> propagate(const detector<scalar>& geometry, free_track<scalar> start,
                                      stepper_type stepper, function on_module,
                                      index_t start_volume = 0) {
    journey<scalar> so_far{start};
    navigator place{start_volume};
    // Crossings count as rounds too, so that the loop ends in any geometry.
    for (int round = 0; place.volume != none; ++round) {
        const scalar path_left = scalar(max_path_mm) - so_far.path_mm;
        if (path_left < scalar(arrival_mm) || so_far.steps == max_steps || round == 2 * max_steps) {
            so_far.ending = ending::too_long;
            break;
        }
        const candidate<scalar> next =
            place.nearest(geometry, ray<scalar>{so_far.track.position, so_far.track.direction});
        if (next.surface == none) {
            so_far.ending = ending::lost;
            break;
        }
        if (fabs(next.distance) >= scalar(arrival_mm)) {
            so_far.path_mm += stepper.step(so_far.track, fmin(next.distance, path_left));
            ++so_far.steps;
        } else if (place.cross(geometry, next.surface)) {
            on_module(next.surface, so_far);
            ++so_far.modules;
        }
    }
    return so_far;
}

}  // namespace acts
