// Doublets to track candidates, with a thread for each doublet: link them, run the fishbone, and
// then count, scan and fill the chains.

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"

namespace pixeltrack::steps {
namespace {

// Counting stops once past these, so that an absurd event ends soon and no count wraps round.
constexpr std::uint32_t most_links = limits::links.most;
constexpr std::uint32_t most_tracks = limits::tracks.most;

__device__ index_range doublets_ending_on(const ntuplet_arrays& a, std::uint32_t hit) {
    return {a.first_doublet[hit], a.first_doublet[hit + 1]};
}

__device__ doublet_graph graph_of(const ntuplet_arrays& a) {
    return {a.hits.items, a.doublets.items, a.first_link, a.links.items, a.dead};
}

__global__ void link_doublets(ntuplet_arrays a) {
    const hit* hits = a.hits.items;
    for (const auto outer : my_share(a.doublets)) {
        const auto [middle, last] = a.doublets.items[outer];
        const index_range incoming = doublets_ending_on(a, middle);
        std::uint32_t head = end_of_list;
        for (auto inner = incoming.first; inner < incoming.end; ++inner) {
            if (!is_link(hits[a.doublets.items[inner].inner], hits[middle], hits[last])) continue;
            const std::uint32_t place = atomicAdd(a.links.count, 1U);
            if (place >= most_links) break;
            if (place >= a.links.capacity) continue;
            a.links.items[place] = {inner, head};
            head = place;
            a.linked[inner] = true;
            a.linked[outer] = true;
        }
        a.first_link[outer] = head;
        a.longest_chain[outer] = 0;
        a.continues[outer] = false;
    }
}

__global__ void run_fishbone(ntuplet_arrays a) {
    for (const auto i : my_share(a.doublets)) {
        bool dead = false;
        if (a.linked[i]) {
            const doublet self = a.doublets.items[i];
            const index_range siblings = doublets_ending_on(a, self.outer);
            for (auto j = siblings.first; j < siblings.end && !dead; ++j) {
                dead = a.linked[j] && made_redundant_by(self, a.doublets.items[j], a.hits.items);
            }
        }
        a.dead[i] = dead;

        // A living doublet lets every doublet that leads into it continue.
        if (dead) continue;
        for (auto l = a.first_link[i]; l != end_of_list; l = a.links.items[l].next) {
            a.continues[a.links.items[l].inner_doublet] = true;
        }
    }
}

__device__ bool ends_chains(const ntuplet_arrays& a, std::uint32_t i) {
    return a.first_link[i] != end_of_list && !a.dead[i] && !a.continues[i];
}

__global__ void count_chains(ntuplet_arrays a) {
    for (const auto last : my_share(a.doublets)) {
        if (!ends_chains(a, last)) continue;
        for_each_chain(graph_of(a), last, [&](const chain& path) {
            for (int i = 0; i < path.doublet_count; ++i) {
                atomicMax(&a.longest_chain[path.doublets[i]], unsigned(path.doublet_count));
            }
            return atomicAdd(&a.tracks.starts[this_event()], 1U) < most_tracks;
        });
    }
}

__global__ void fill_tracks(ntuplet_arrays a) {
    const std::span<track> tracks = a.tracks.of(this_event());
    if (tracks.empty()) return;
    const std::uint32_t first_hit = a.hits.starts[this_event()];
    for (const auto last : my_share(a.doublets)) {
        if (!ends_chains(a, last)) continue;
        for_each_chain(graph_of(a), last, [&](const chain& path) {
            const std::uint32_t place = atomicAdd(&a.tracks_stored[this_event()], 1U);
            tracks[place] = make_track(graph_of(a), path, a.longest_chain, first_hit);
            return true;
        });
    }
}

}  // namespace

void find_ntuplets(const ntuplet_arrays& arrays, cudaStream_t stream) {
    const dim3 over_doublets = grid_over(arrays.doublets);
    const std::uint32_t event_count = arrays.tracks.event_count;

    fill_bytes(arrays.linked, arrays.doublets.capacity, 0, stream);
    link_doublets<<<over_doublets, block_size, 0, stream>>>(arrays);
    run_fishbone<<<over_doublets, block_size, 0, stream>>>(arrays);

    count_chains<<<over_doublets, block_size, 0, stream>>>(arrays);
    exclusive_scan(arrays.tracks.starts, event_count + 1, arrays.scan, stream);
    fill_bytes(arrays.tracks_stored, event_count, 0, stream);
    fill_tracks<<<over_doublets, block_size, 0, stream>>>(arrays);
    memory::check(cudaGetLastError(), "launching the n-tuplet search");
}

}  // namespace pixeltrack::steps
