// Makes detectors, on the host. `scalar` is float or double.
#pragma once

#include <vector>

#include "acts/geometry/detector.hpp"

namespace acts {

// All the arrays in one block. Copy `bytes` anywhere, and ask `layout` for a view of the copy.
template <class scalar>
struct packed_detector {
    std::vector<std::byte> bytes;
    detector_layout<scalar> layout;

    detector<scalar> view() const { return layout.view_of(bytes.data()); }
};

// The arrays while they can still grow.
template <class scalar>
struct detector_arrays {
    std::vector<volume> volumes;
    std::vector<surface> surfaces;
    std::vector<algebra::transform<scalar>> transforms;
    std::vector<rectangle<scalar>> rectangles;
    std::vector<trapezoid<scalar>> trapezoids;
    std::vector<ring<scalar>> rings;
    std::vector<cylinder<scalar>> cylinders;
    std::vector<surface_grid> grids;
    std::vector<index_t> bins;

    // Adds a volume between two cylinders, with its portals. Add them from the beam outwards: each
    // leads to the ones before and after it, and its two ends lead outside.
    void add_tube(scalar inner_radius, scalar outer_radius, scalar half_z);

    // Adds a module to the newest volume, and returns its index in `surfaces`.
    index_t add_module(const algebra::transform<scalar>& place, acts::shape shape, index_t mask);

    packed_detector<scalar> pack() const;
};

// 1184 rectangular modules in four thin volumes, with empty volumes between. Volume 0 holds the
// beam. Modules overlap a little in phi, and leave gaps in z.
template <class scalar>
detector_arrays<scalar> toy_barrel();

}  // namespace acts
