#include "pixeltrack/generator/sensor.hpp"

#include <algorithm>
#include <cmath>

#include "pixeltrack/generator/nominal_detector.hpp"

namespace pixeltrack::generator {
namespace {

// The path is cut into pieces, and the charge of each drifts as one packet.
constexpr double piece_cm = 0.0008;
constexpr double longest_path_cm = 0.8;  // by then, scattering has led a grazing particle out
constexpr double diffusion_cm = 0.0005;  // after a drift through the whole thickness

// A fast particle frees charge steadily, and now and then hits one electron hard. The chance of a
// blow falls as the square of its energy, which gives the sum Landau's long tail.
constexpr double steady_electrons_per_cm = 590'000;
constexpr double landau_electrons_per_cm = 49'000;
constexpr double hardest_blow_electrons = 60'000;  // a harder hit electron leaves the sensor
constexpr double heaviest_ionisation = 6;          // of a slow particle, against a fast one

constexpr double noise_electrons = 350;

// The first layer has a chip of its own. The last two numbers turn a calibrated pulse height into
// electrons, as in the reconstruction.
struct chip_response {
    double threshold_electrons = 0;
    double electrons_per_unit = 0;
    double offset_electrons = 0;
};
constexpr chip_response first_layer_chip{3000, 50, -670};
constexpr chip_response other_chip{2000, 47, -60};

double freed_electrons(double length_cm, double speed, random_source& random) {
    const double weighted_cm = length_cm * std::min(1 / (speed * speed), heaviest_ionisation);
    const double blow = landau_electrons_per_cm * weighted_cm / random.uniform();
    return steady_electrons_per_cm * weighted_cm + std::min(blow, hardest_blow_electrons);
}

// The row or column at a distance from the sensor's edge. Wide pixels put it a little below the
// number of pitches.
template <typename EdgeFunction>
std::optional<int> pixel_at(double pitches, int pixel_count, EdgeFunction edge_of) {
    if (pitches < 0 || pitches >= edge_of(pixel_count)) return std::nullopt;
    int pixel = std::min(static_cast<int>(pitches), pixel_count - 1);
    while (edge_of(pixel) > pitches) --pixel;
    return pixel;
}

}  // namespace

pixel_charges collect_charge(const detector_geometry& geometry, const crossing& path,
                             random_source& random) {
    const sensor_shape& sensor = geometry.sensor;
    const module_geometry& module = geometry.modules[path.module];
    const double thickness = sensor.thickness_of(path.module);
    const double length_cm = std::min(thickness / std::abs(path.direction.z), longest_path_cm);
    const int piece_count = static_cast<int>(std::ceil(length_cm / piece_cm));

    pixel_charges charges;
    for (int piece = 0; piece < piece_count; ++piece) {
        const vec3 offset = length_cm * ((piece + 0.5) / piece_count - 0.5) * path.direction;
        // The pixels are on the face at negative local z. This is the fraction of the way to drift.
        const double drift = 0.5 + offset.z / thickness;
        const double spread_cm = diffusion_cm * std::sqrt(drift);
        const double x =
            path.x + offset.x - drift * module.x.lorentz_width + random.gaussian(spread_cm);
        const double y =
            path.y + offset.y - drift * module.y.lorentz_width + random.gaussian(spread_cm);

        const auto row =
            pixel_at((x + half_width_cm(sensor)) / sensor.row_pitch, rows_per_module, row_edge);
        const auto column = pixel_at((y + half_length_cm(sensor)) / sensor.column_pitch,
                                     columns_per_module, column_edge);
        if (!row || !column) continue;
        charges[{path.module, *column, *row}] +=
            freed_electrons(length_cm / piece_count, path.speed, random);
    }
    return charges;
}

std::optional<int> read_adc(const gain_table& gains, const pixel_address& pixel, double electrons,
                            random_source& random) {
    const chip_response& chip = layer_of(pixel.module) == b1 ? first_layer_chip : other_chip;
    const double signal = electrons + random.gaussian(noise_electrons);
    if (signal < chip.threshold_electrons) return std::nullopt;

    const gain_encoding& encoding = gains.encoding;
    const gain_range& range = gains.ranges[pixel.module];
    const gain_cell& cell = gains.cells[range.first_cell + pixel.column * range.cells_per_column +
                                        pixel.row / encoding.rows_per_cell];
    const double gain = cell.gain_code * encoding.gain_step + encoding.lowest_gain;
    const double pedestal = cell.pedestal_code * encoding.pedestal_step + encoding.lowest_pedestal;
    const double adc = (signal - chip.offset_electrons) / chip.electrons_per_unit / gain + pedestal;
    return static_cast<int>(std::lround(std::clamp(adc, 0.0, 255.0)));
}

}  // namespace pixeltrack::generator
