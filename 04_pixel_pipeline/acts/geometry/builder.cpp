#include "acts/geometry/builder.hpp"

#include <cstring>
#include <stdexcept>

namespace acts {
namespace {

template <class record>
index_t append(std::vector<record>& records, const record& added) {
    records.push_back(added);
    return static_cast<index_t>(records.size() - 1);
}

// Returns where the records start.
template <class record>
std::size_t append_bytes(std::vector<std::byte>& block, const std::vector<record>& records) {
    constexpr std::size_t alignment = 16;
    const std::size_t start = (block.size() + alignment - 1) / alignment * alignment;
    const std::size_t size_bytes = records.size() * sizeof(record);
    block.resize(start + size_bytes);
    if (size_bytes > 0) std::memcpy(&block[start], records.data(), size_bytes);
    return start;
}

// A stave is a row of modules along z. Staves lie alternately inside and outside the layer's
// radius, so that they can overlap. The grid has a bin for each module.
template <class scalar>
void add_staves(detector_arrays<scalar>& arrays, double layer_radius, int stave_count) {
    constexpr int modules_per_stave = 8;
    constexpr double pitch = 64;
    constexpr double half_z = modules_per_stave * pitch / 2;

    const index_t mask = append(arrays.rectangles, {8, scalar(31.2)});
    arrays.volumes.back().grid = append(arrays.grids, {stave_count, modules_per_stave, half_z,
                                                       static_cast<index_t>(arrays.bins.size())});
    for (int stave = 0; stave < stave_count; ++stave) {
        const double phi = 2 * pi * stave / stave_count;
        const double radius = layer_radius + (stave % 2 == 0 ? -1 : 1);
        const algebra::matrix<double, 3> rotation{
            {{-sin(phi), 0, cos(phi)}, {cos(phi), 0, sin(phi)}, {0, 1, 0}}};
        for (int row = 0; row < modules_per_stave; ++row) {
            const vector3<double> centre{radius * cos(phi), radius * sin(phi),
                                         (row + 0.5) * pitch - half_z};
            arrays.bins.push_back(
                arrays.add_module({algebra::cast<scalar>(rotation), algebra::cast<scalar>(centre)},
                                  shape::rectangle, mask));
        }
    }
}

}  // namespace

template <class scalar>
void detector_arrays<scalar>::add_tube(scalar inner_radius, scalar outer_radius, scalar half_z) {
    const auto self = static_cast<index_t>(volumes.size());
    const auto first = static_cast<index_t>(surfaces.size());
    const auto placed_at = [&](scalar z) { return append(transforms, {.translation = {0, 0, z}}); };

    // The outer wall comes first, where the next tube can find it.
    surfaces.push_back(
        {placed_at(0), append(cylinders, {outer_radius, half_z}), shape::cylinder, +1, none});
    if (self > 0) {
        surfaces[volumes.back().portals.first].next_volume = self;
        surfaces.push_back({placed_at(0), append(cylinders, {inner_radius, half_z}),
                            shape::cylinder, -1, self - 1});
    }
    const index_t end_mask = append(rings, {inner_radius, outer_radius});
    surfaces.push_back({placed_at(-half_z), end_mask, shape::ring, -1, none});
    surfaces.push_back({placed_at(+half_z), end_mask, shape::ring, +1, none});

    const auto end = static_cast<index_t>(surfaces.size());
    volumes.push_back({.portals = {first, end}, .modules = {end, end}});
}

template <class scalar>
index_t detector_arrays<scalar>::add_module(const algebra::transform<scalar>& place,
                                            acts::shape shape, index_t mask) {
    if (volumes.empty()) throw std::logic_error("a module needs a volume: call add_tube first");
    ++volumes.back().modules.end;
    return append(surfaces, {append(transforms, place), mask, shape});
}

template <class scalar>
packed_detector<scalar> detector_arrays<scalar>::pack() const {
    packed_detector<scalar> packed;
    std::vector<std::byte>& block = packed.bytes;
    packed.layout = {append_bytes(block, volumes),    append_bytes(block, surfaces),
                     append_bytes(block, transforms), append_bytes(block, rectangles),
                     append_bytes(block, trapezoids), append_bytes(block, rings),
                     append_bytes(block, cylinders),  append_bytes(block, grids),
                     append_bytes(block, bins)};
    return packed;
}

template <class scalar>
detector_arrays<scalar> toy_barrel() {
    constexpr int stave_counts[layer_count] = {12, 28, 44, 64};
    // The navigator aims along straight lines, which misjudge distant modules.
    constexpr double half_thickness = 4;

    detector_arrays<scalar> arrays;
    double reached = 0;
    for (int layer = 0; layer < layer_count; ++layer) {
        const double radius = layer_radius(layer);
        arrays.add_tube(reached, radius - half_thickness, half_length_mm);
        reached = radius + half_thickness;
        arrays.add_tube(radius - half_thickness, reached, half_length_mm);
        add_staves(arrays, radius, stave_counts[layer]);
    }
    return arrays;
}

template struct detector_arrays<float>;
template struct detector_arrays<double>;
template detector_arrays<float> toy_barrel();
template detector_arrays<double> toy_barrel();

}  // namespace acts
