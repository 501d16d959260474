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
// Keeps the order of the volumes, and of each one's portals and modules.
detector_arrays flatten([[maybe_unused]] const std::vector<const linked_volume*>& volumes) {
    detector_arrays arrays;
    // TODO: the same detector, with an index for each pointer, and each outline's mask stored once.
    return arrays;
}

// `packed.bytes` holds your arrays end to end, and is about to be freed. `block` is as much managed
// memory. packed.layout.view_of(address) gives pointers to the arrays of a copy at that address.
acts::detector<double> share(const acts::packed_detector<double>& packed,
                             [[maybe_unused]] std::byte* block) {
    // TODO: a detector in `block`, which the host and the GPU can read in turn without moving it.
    return packed.view();
}
// END your code
