// Turn a detector of pointers and virtual calls into arrays that work wherever they are copied.
//
// acts::detector_arrays has these std::vectors. Leave its grids and bins empty.
//   volumes      {portals, modules}, each a range {first, end} of `surfaces`
//   surfaces     {transform, mask, shape, exit_side, next_volume}; acts::none stands for null
//   transforms   where each surface is
//   rectangles, trapezoids, rings, cylinders    `shape` says which of them `mask` counts in

#include <cstring>
#include <map>

#include "acts/geometry/builder.hpp"
#include "linked_geometry.hpp"
#include "workbook/cuda/hints.hpp"  // advise(start, size_bytes, advice, processor)

using acts::index_t;
using detector_arrays = acts::detector_arrays<double>;

// Adds a record to an array, and returns its index.
template <class record>
index_t append(std::vector<record>& records, const record& added) {
    records.push_back(added);
    return static_cast<index_t>(records.size() - 1);
}

// BEGIN your code
// The virtual call is made once, here. From now on a tag and an index say the same.
index_t append_mask(detector_arrays& arrays, const outline& edge) {
    switch (edge.shape()) {
        case acts::shape::rectangle:
            return append(arrays.rectangles, static_cast<const rectangle_outline&>(edge).mask);
        case acts::shape::trapezoid:
            return append(arrays.trapezoids, static_cast<const trapezoid_outline&>(edge).mask);
        case acts::shape::ring:
            return append(arrays.rings, static_cast<const ring_outline&>(edge).mask);
        case acts::shape::cylinder:
            return append(arrays.cylinders, static_cast<const cylinder_outline&>(edge).mask);
    }
    return acts::none;
}

// Keeps the order of the volumes, and of each one's portals and modules.
detector_arrays flatten(const std::vector<const linked_volume*>& volumes) {
    // A portal may lead to a volume that comes later, so number them all first.
    std::map<const linked_volume*, index_t> volume_index = {{nullptr, acts::none}};
    for (index_t i = 0; i < volumes.size(); ++i) volume_index[volumes[i]] = i;

    detector_arrays arrays;
    std::map<const outline*, index_t> mask_index;
    const auto append_all = [&](const std::vector<linked_surface>& surfaces) {
        const auto first = static_cast<index_t>(arrays.surfaces.size());
        for (const linked_surface& each : surfaces) {
            // What shared a pointer shares an index.
            if (!mask_index.contains(each.edge))
                mask_index[each.edge] = append_mask(arrays, *each.edge);
            arrays.surfaces.push_back({append(arrays.transforms, each.place), mask_index[each.edge],
                                       each.edge->shape(), each.exit_side,
                                       volume_index[each.next]});
        }
        return acts::index_range{first, static_cast<index_t>(arrays.surfaces.size())};
    };
    for (const linked_volume* each : volumes)
        arrays.volumes.push_back({append_all(each->portals), append_all(each->modules)});
    return arrays;
}

// `packed.bytes` holds your arrays end to end, and is about to be freed. `block` is as much managed
// memory. packed.layout.view_of(address) gives pointers to the arrays of a copy at that address.
acts::detector<double> share(const acts::packed_detector<double>& packed, std::byte* block) {
    // No link needs rewriting: an index means the same at any address.
    std::memcpy(block, packed.bytes.data(), packed.bytes.size());
    // Nobody writes it again, so each side may keep a copy.
    advise(block, packed.bytes.size(), cudaMemAdviseSetReadMostly, 0);
    return packed.layout.view_of(block);
}
// END your code
