// A particle usually fires several pixels. Those that touch, by a side or a corner, form a cluster.
// If a pixel was read out several times, all its digis are kept and their charges add.
#pragma once

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

// A CPU could not predict branches here, so there are none. A new end starts from no charge.
HOST_DEVICE inline void extend(cluster_extent& extent, int place, std::uint32_t charge) {
    extent.first_charge =
        (place >= extent.first) * extent.first_charge + (place <= extent.first) * charge;
    extent.last_charge =
        (place <= extent.last) * extent.last_charge + (place >= extent.last) * charge;
    extent.first = place < extent.first ? place : extent.first;
    extent.last = place > extent.last ? place : extent.last;
}

// The order in which pixels are added makes no difference.
HOST_DEVICE inline void add_pixel(cluster& sum, digi pixel) {
    sum.module = pixel.module;
    sum.charge += pixel.charge;
    extend(sum.rows, pixel.row, pixel.charge);
    extend(sum.columns, pixel.column, pixel.charge);
}

// A particle leaves some 20,000 electrons, so much less is noise.
HOST_DEVICE inline bool passes_charge_cut(int module, std::uint32_t charge) {
    return charge > (module < first_module_of(b2) ? 2000U : 4000U);
}

}  // namespace pixeltrack
