// How busy reconstructed events are. It needs no truth, so it can describe CMS's events too.
#pragma once

#include <array>

#include "pixeltrack/data/products.hpp"
#include "pixeltrack/generator/survey/distribution.hpp"

namespace pixeltrack::generator {

struct occupancy {
    void add(const event_products& event);

    // For each event.
    distribution modules;
    distribution digis;
    distribution clusters;
    distribution candidates;
    distribution good_tracks;
    distribution vertices;

    // For each cluster: in B1 to B4, then in all the disks together.
    struct cluster_shapes {
        average pixels;
        average rows;
        average columns;
        average charge;
    };
    std::array<cluster_shapes, plus1 + 1> regions;

    average saturated;  // for each pixel
};

}  // namespace pixeltrack::generator
