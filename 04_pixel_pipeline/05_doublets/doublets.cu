// Store every pair of hits that one particle could have made: count, scan, fill.

#include "hit_bins.cuh"

namespace pixeltrack::steps {

// You are given, in doublet_arrays:
//   hits        the batch's hits; my_share(a.hits) gives a thread its indices
// You fill in:
//   doublets    `items`, and `*count`: how many there are, even if that is above `capacity`
//   ending_on   for each hit, {first, end} of the doublets whose outer hit it is
// If the doublets do not all fit, only the count matters.
//
// The search is written. In a kernel launched with grid_over(arrays.hits),
//   bins.for_each_doublet(i, [&](const doublet& found) { ... });
// calls your function for each doublet that ends on hit i.
//
// On the host, exclusive_scan(values, count, "a name", context) queues a scan of device memory,
// and context.filled_scratch<std::uint32_t>("a name", count, 0) gives you some that holds zeros.

// BEGIN your code
// TODO: this gives every hit room for four doublets, which is too little for some and too much for
// most. Give each exactly what it needs.
static __global__ void fill_doublets(doublet_arrays a, hit_bins bins) {
    constexpr std::uint32_t room = 4;
    for (const auto i : my_share(a.hits)) {
        const std::uint32_t first = room * i;
        std::uint32_t place = first;
        bins.for_each_doublet(i, [&](const doublet& found) {
            if (place < first + room && place < a.doublets.capacity)
                a.doublets.items[place++] = found;
        });
        a.ending_on[i] = {first, place};
        atomicAdd(a.doublets.count, place - first);
    }
}

static void pair_hits(const doublet_arrays& arrays, const hit_bins& bins, step_context& context) {
    fill_doublets<<<grid_over(arrays.hits), block_size, 0, context.stream()>>>(arrays, bins);
    check(cudaGetLastError());
}
// END your code

void find_doublets(const doublet_arrays& arrays, step_context& context) {
    pair_hits(arrays, sort_into_bins(arrays.hits, context), context);
}

}  // namespace pixeltrack::steps
