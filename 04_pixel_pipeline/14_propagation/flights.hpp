// What propagation.cu and its checker share. There is nothing to edit here.
#pragma once

#include "acts/propagation/propagator.hpp"

// Both arrays are in device memory.
struct flight_batch {
    const acts::free_track<double>* tracks;
    acts::journey<double>* journeys;  // one for each track, to be filled in
    int count;
};

// The whole detector as one block of bytes, in ordinary host memory. For a copy of those bytes
// anywhere, layout.view_of(copy) gives the view that a kernel takes.
struct host_geometry {
    const std::byte* bytes;
    std::size_t size_bytes;
    acts::detector_layout<double> layout;
};

// Fills in the journeys of every batch, and returns when they are done.
void propagate_batches(const host_geometry& geometry, const flight_batch* batches, int batch_count);
