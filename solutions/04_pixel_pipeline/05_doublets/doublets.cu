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
static __global__ void count_doublets(doublet_arrays a, hit_bins bins, std::uint32_t* counts) {
    for (const auto i : my_share(a.hits)) {
        std::uint32_t count = 0;
        bins.for_each_doublet(i, [&](const doublet&) { ++count; });
        counts[i] = count;
    }
}

static __global__ void fill_doublets(doublet_arrays a, hit_bins bins, const std::uint32_t* starts) {
    const std::uint32_t total = starts[a.hits.capacity];
    if (leads_event() && this_event() == 0) *a.doublets.count = total;
    if (total > a.doublets.capacity) return;

    for (const auto i : my_share(a.hits)) {
        // The scan gave this hit a stretch of its own, so filling it needs no atomics.
        std::uint32_t place = starts[i];
        bins.for_each_doublet(i, [&](const doublet& found) { a.doublets.items[place++] = found; });
        a.ending_on[i] = {starts[i], place};
    }
}

static void pair_hits(const doublet_arrays& arrays, const hit_bins& bins, step_context& context) {
    // Places past the last hit count zero. One more at the end becomes the total.
    const std::size_t slots = arrays.hits.capacity + 1;
    auto* starts = context.filled_scratch<std::uint32_t>("doublet starts", slots, 0);

    const dim3 grid = grid_over(arrays.hits);
    count_doublets<<<grid, block_size, 0, context.stream()>>>(arrays, bins, starts);
    exclusive_scan(starts, slots, "doublet scan", context);
    fill_doublets<<<grid, block_size, 0, context.stream()>>>(arrays, bins, starts);
    check(cudaGetLastError());
}
// END your code

void find_doublets(const doublet_arrays& arrays, step_context& context) {
    pair_hits(arrays, sort_into_bins(arrays.hits, context), context);
}

}  // namespace pixeltrack::steps
