// What a sensor and its chips make of a passing particle: charge in pixels, then ADC counts.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "pixeltrack/generator/transport.hpp"

namespace pixeltrack::generator {

// Ordered as a chip reads its pixels, column by column.
struct pixel_address {
    int module = 0;
    int column = 0;
    int row = 0;

    bool operator<(const pixel_address& other) const {
        return std::tie(module, column, row) < std::tie(other.module, other.column, other.row);
    }
};

using pixel_charges = std::map<pixel_address, double>;  // in electrons

// The charge that one particle frees along its path, where it arrives after drifting.
pixel_charges collect_charge(const detector_geometry& geometry, const crossing& path,
                             random_source& random);

// Adds the amplifier's noise, and inverts the calibration. Below the threshold nothing is read.
std::optional<int> read_adc(const gain_table& gains, const pixel_address& pixel, double electrons,
                            random_source& random);

}  // namespace pixeltrack::generator
