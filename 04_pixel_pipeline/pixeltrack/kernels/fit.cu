// The broken-line fit, with a thread for each track.
//
// Triplets and longer tracks run different code, and duplicates none. A warp that held all three
// kinds would run both fits with most of its threads idle, so each block sorts its tracks first.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/track_fit.hpp"

namespace pixeltrack::steps {
namespace {

// Returns the track that this thread is to fit, or null. Triplets go to the block's first threads
// and the others to its last.
__device__ track* deal_out(std::span<track> tracks) {
    __shared__ track* dealt[block_size];
    __shared__ std::uint32_t triplet_count;
    __shared__ std::uint32_t longer_count;

    dealt[threadIdx.x] = nullptr;
    if (threadIdx.x == 0) triplet_count = longer_count = 0;
    __syncthreads();
    if (threadIdx.x < tracks.size() && tracks[threadIdx.x].quality != track_quality::duplicate) {
        track& own = tracks[threadIdx.x];
        const std::uint32_t seat = own.hit_count == 3
                                       ? atomicAdd(&triplet_count, 1U)
                                       : block_size - 1 - atomicAdd(&longer_count, 1U);
        dealt[seat] = &own;
    }
    __syncthreads();
    return dealt[threadIdx.x];
}

__global__ void __launch_bounds__(block_size) fit_candidates(fit_arrays a) {
    const hit* hits = a.hits.of(this_event()).data();
    const index_range tracks = a.tracks.range(this_event());
    for (const auto first : block_share(tracks, block_size)) {
        if (track* candidate = deal_out({a.tracks.items + first, tracks.end - first})) {
            candidate->fit = fit_track(*candidate, hits, a.modules);
            candidate->fitted = true;
        }
    }
}

}  // namespace

void fit_tracks(const fit_arrays& arrays, step_context& context) {
    fit_candidates<<<grid_over(arrays.tracks), block_size, 0, context.stream()>>>(arrays);
    memory::check(cudaGetLastError(), "launching the fit");
}

}  // namespace pixeltrack::steps
