// Turns a pixel's pulse height (ADC) into electrons.
#pragma once

#include <cmath>

#include "pixeltrack/data/products.hpp"

namespace pixeltrack {

// A gain_table as pointers, to host or to device memory.
struct gain_view {
    gain_encoding encoding;
    const gain_range* ranges = nullptr;
    const gain_cell* cells = nullptr;

    HOST_DEVICE const gain_cell& cell_of(digi pixel) const {
        const gain_range range = ranges[pixel.module];
        return cells[range.first_cell + pixel.column * range.cells_per_column +
                     pixel.row / encoding.rows_per_cell];
    }
};

// Fills in the charge, or masks the pixel.
HOST_DEVICE inline digi calibrate(digi pixel, gain_cell cell, const gain_encoding& encoding) {
    if (cell.pedestal_code == encoding.dead_code || cell.pedestal_code == encoding.noisy_code) {
        pixel.masked = 1;
        return pixel;
    }

    const float gain = cell.gain_code * encoding.gain_step + encoding.lowest_gain;
    const float pedestal = cell.pedestal_code * encoding.pedestal_step + encoding.lowest_pedestal;
    // The first layer has its own kind of chip. Factoring out `gain` would round differently.
    const bool first_layer = pixel.module < first_module_of(b2);
    const float electrons = (pixel.adc * gain - pedestal * gain) * (first_layer ? 50.0F : 47.0F) +
                            (first_layer ? -670.0F : -60.0F);
    // Quirk: a charge that does not fit in 16 bits wraps around. The upper limit here only keeps
    // the conversion to int defined. On a CPU, fmaxf and fminf would be calls to the library.
    const float at_least = electrons > 100 ? electrons : 100;
    pixel.charge = static_cast<int>(at_least < 1e9F ? at_least : 1e9F);
    return pixel;
}

HOST_DEVICE inline digi calibrate(digi pixel, const gain_view& gains) {
    return calibrate(pixel, gains.cell_of(pixel), gains.encoding);
}

}  // namespace pixeltrack
