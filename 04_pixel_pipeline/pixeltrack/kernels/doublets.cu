// Hits to doublets. It is "count, scan, fill" twice: to sort the hits into bins of azimuth, and
// then to store each hit's doublets side by side.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/doublets.hpp"

namespace pixeltrack::steps {
namespace {

// The search is the costly part, so the pass that counts also notes this many partners of each hit.
// Only a hit with more is searched for again.
constexpr std::uint32_t notes_per_hit = 48;

struct work : doublet_arrays {
    std::uint32_t* bin_starts;     // by event and bin
    std::uint32_t* places_in_bin;  // by hit
    hit_key* keys;                 // sorted by bin
    std::uint32_t* notes;          // every key's first, then every key's second, and so on
};

__constant__ layer_pair_table pairs = layer_pairs();

__device__ std::uint32_t* bins_of_event(const work& w) {
    return w.bin_starts + this_event() * bins_per_event;
}

__global__ void count_bins(work w) {
    for (const auto i : my_share(w.hits)) {
        w.places_in_bin[i] = atomicAdd(&bins_of_event(w)[bin_of(w.hits.items[i])], 1U);
    }
}

__global__ void fill_bins(work w) {
    for (const auto i : my_share(w.hits)) {
        const hit& source = w.hits.items[i];
        w.keys[bins_of_event(w)[bin_of(source)] + w.places_in_bin[i]] = key_of(source, i);
    }
}

template <class function>
__device__ void for_each_inner_key(const work& w, const hit_key& outer, function found) {
    const int layer = layer_of(w.hits.items[outer.index].module);
    for (const layer_pair& pair : pairs) {
        if (pair.outer == layer) for_each_partner(pair, outer, w.keys, bins_of_event(w), found);
    }
}

// Threads take the hits in sorted order, so that those of a warp search nearly the same bins.
__global__ void count_doublets(work w) {
    for (const auto i : my_share(w.hits)) {
        const hit_key outer = w.keys[i];
        std::uint32_t count = 0;
        for_each_inner_key(w, outer, [&](std::uint32_t inner) {
            if (count < notes_per_hit) w.notes[count * w.hits.capacity + i] = inner;
            ++count;
        });
        w.first_doublet[outer.index] = count;
    }
}

__global__ void fill_doublets(work w) {
    const index_range hits = w.hits.range(this_event());
    if (leads_event()) w.doublets.starts[this_event() + 1] = w.first_doublet[hits.end];
    if (w.first_doublet[w.hits.capacity] > w.doublets.capacity) return;

    for (const auto i : my_share(hits)) {
        const hit_key outer = w.keys[i];
        const index_range own{w.first_doublet[outer.index], w.first_doublet[outer.index + 1]};
        doublet* next = w.doublets.items + own.first;
        const auto store = [&](std::uint32_t inner) {
            *next++ = make_doublet(w.keys[inner], outer);
        };
        if (own.size() > notes_per_hit) {
            for_each_inner_key(w, outer, store);
        } else {
            for (std::uint32_t n = 0; n < own.size(); ++n) store(w.notes[n * w.hits.capacity + i]);
        }
    }
}

}  // namespace

void find_doublets(const doublet_arrays& arrays, step_context& context) {
    // The host does not know how many hits there are, so it scans all the room for them.
    const std::size_t hit_room = arrays.hits.capacity;
    const std::size_t bin_slots = arrays.hits.event_count * bins_per_event + 1;
    const work w{arrays, context.filled_scratch<std::uint32_t>("bin starts", bin_slots, 0),
                 context.scratch<std::uint32_t>("places in bin", hit_room),
                 context.scratch<hit_key>("sorted hits", hit_room),
                 context.scratch<std::uint32_t>("noted partners", hit_room * notes_per_hit)};
    context.fill(w.first_doublet, hit_room + 1, 0);

    const dim3 over_hits = grid_over(arrays.hits);
    cudaStream_t stream = context.stream();
    count_bins<<<over_hits, block_size, 0, stream>>>(w);
    exclusive_scan(w.bin_starts, bin_slots, "bin scan", context);
    fill_bins<<<over_hits, block_size, 0, stream>>>(w);
    count_doublets<<<over_hits, block_size, 0, stream>>>(w);
    exclusive_scan(w.first_doublet, hit_room + 1, "doublet scan", context);
    fill_doublets<<<over_hits, block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the doublet search");
}

}  // namespace pixeltrack::steps
