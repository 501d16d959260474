// What kalman_fit.cu and its checker share. There is nothing to edit here.
#pragma once

#include "acts/tracking/kalman.hpp"

// One track's hits, by layer.
struct hit_set {
    acts::space_point on[acts::layer_count];
};

// `tracks` is in ordinary host memory. The other two are in device memory, and get each track's
// state on the last layer, one from each kernel. Returns when they are done.
void filter_both_ways(const hit_set* tracks, int count, acts::track_state* by_thread,
                      acts::track_state* by_block);
