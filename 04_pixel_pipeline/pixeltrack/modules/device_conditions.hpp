// The conditions on one GPU. They go there once, and every lane on that GPU reads them.
#pragma once

#include "memory/buffer.hpp"
#include "pixeltrack/physics/calibration.hpp"
#include "pixeltrack/physics/hit_position.hpp"

namespace pixeltrack {

class device_conditions {
public:
    // For the current device. Returns when any stream may use them.
    device_conditions(const conditions& setup, memory::variant variant);

    const conditions& host() const { return setup_; }

    const cabling_slot* cabling() const { return cabling_.device(); }
    gain_view gains() const {
        return {setup_.gains.encoding, gain_ranges_.device(), gain_cells_.device()};
    }
    geometry_view geometry() const { return {setup_.geometry.sensor, modules_.device()}; }

private:
    const conditions& setup_;
    memory::buffer<cabling_slot> cabling_;
    memory::buffer<gain_range> gain_ranges_;
    memory::buffer<gain_cell> gain_cells_;
    memory::buffer<module_geometry> modules_;
};

}  // namespace pixeltrack
