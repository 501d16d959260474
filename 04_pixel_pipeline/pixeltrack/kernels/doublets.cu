// Hits to doublets. It is "count, scan, fill" twice: to sort the hits into bins of azimuth, and
// then to store each hit's doublets side by side.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"

namespace pixeltrack::steps {
namespace {

__constant__ layer_pair_table pairs = layer_pairs();

__device__ std::uint32_t* bins_of_event(const doublet_arrays& a) {
    return a.bin_starts + this_event() * bins_per_event;
}

__global__ void count_bins(doublet_arrays a) {
    for (const auto i : my_share(a.hits)) {
        a.places_in_bin[i] = atomicAdd(&bins_of_event(a)[bin_of(a.hits.items[i])], 1U);
    }
}

__global__ void fill_bins(doublet_arrays a) {
    for (const auto i : my_share(a.hits)) {
        const hit& source = a.hits.items[i];
        a.keys[bins_of_event(a)[bin_of(source)] + a.places_in_bin[i]] = key_of(source, i);
    }
}

template <class function>
__device__ void for_each_inner_hit(const doublet_arrays& a, const hit_key& outer, function found) {
    const int layer = layer_of(a.hits.items[outer.index].module);
    for (const layer_pair& pair : pairs) {
        if (pair.outer == layer) for_each_partner(pair, outer, a.keys, bins_of_event(a), found);
    }
}

// Threads take the hits in sorted order, so that those of a warp search nearly the same bins.
__global__ void count_doublets(doublet_arrays a) {
    for (const auto i : my_share(a.hits)) {
        const hit_key outer = a.keys[i];
        std::uint32_t count = 0;
        for_each_inner_hit(a, outer, [&](const hit_key&) { ++count; });
        a.first_doublet[outer.index] = count;
    }
}

__global__ void fill_doublets(doublet_arrays a) {
    const index_range hits = a.hits.range(this_event());
    if (leads_event()) a.doublets.starts[this_event() + 1] = a.first_doublet[hits.end];
    if (a.first_doublet[a.hits.capacity] > a.doublets.capacity) return;

    for (const auto i : my_share(hits)) {
        const hit_key outer = a.keys[i];
        doublet* next = a.doublets.items + a.first_doublet[outer.index];
        for_each_inner_hit(a, outer, [&](const hit_key& inner) {
            *next++ = {inner.index, outer.index};
        });
    }
}

}  // namespace

void find_doublets(const doublet_arrays& arrays, cudaStream_t stream) {
    const dim3 over_hits = grid_over(arrays.hits);
    const std::size_t bin_slots = arrays.hits.event_count * bins_per_event + 1;
    // The host does not know how many hits there are, so it scans all the room for them.
    const std::size_t hit_slots = arrays.hits.capacity + 1;

    fill_bytes(arrays.bin_starts, bin_slots, 0, stream);
    count_bins<<<over_hits, block_size, 0, stream>>>(arrays);
    exclusive_scan(arrays.bin_starts, bin_slots, arrays.scan, stream);
    fill_bins<<<over_hits, block_size, 0, stream>>>(arrays);

    fill_bytes(arrays.first_doublet, hit_slots, 0, stream);
    count_doublets<<<over_hits, block_size, 0, stream>>>(arrays);
    exclusive_scan(arrays.first_doublet, hit_slots, arrays.scan, stream);
    fill_doublets<<<over_hits, block_size, 0, stream>>>(arrays);
    memory::check(cudaGetLastError(), "launching the doublet search");
}

}  // namespace pixeltrack::steps
