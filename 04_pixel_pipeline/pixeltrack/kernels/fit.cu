// The broken-line fit, with one thread for each track.
//
// Tracks with three hits (triplets) and longer tracks run different code, and duplicates are not
// fitted at all. A warp with a mixture would diverge, and run both fits with most of its threads
// idle. So each block first sorts its piece of the tracks by kind.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/track_fit.hpp"

namespace pixeltrack::steps {
namespace {

// A larger piece leaves a smaller share of its warps mixed or partly idle. But each thread then
// fits several tracks in turn, which pays only if there are enough tracks to fill the GPU.
constexpr std::uint32_t largest_piece = 4 * block_size;
constexpr std::uint32_t many_tracks = 65'536;

constexpr std::uint32_t warp_size = 32;

struct sorted_piece {
    std::uint16_t order[largest_piece];  // triplets from the front, and the others from the back
    std::uint32_t triplet_count;
    std::uint32_t longer_count;

    // The whole block calls this.
    __device__ void sort(std::span<const track> tracks) {
        if (threadIdx.x == 0) triplet_count = longer_count = 0;
        __syncthreads();
        for (const auto i : share_in_block(tracks.size())) {
            const bool is_triplet = tracks[i].hit_count == 3;
            if (tracks[i].quality == track_quality::duplicate) continue;
            order[is_triplet ? atomicAdd(&triplet_count, 1U)
                             : largest_piece - 1 - atomicAdd(&longer_count, 1U)] = i;
        }
        __syncthreads();
    }

    // The longer tracks come first, and the triplets start in a new warp.
    __device__ std::uint32_t first_triplet() const {
        return (longer_count + warp_size - 1) / warp_size * warp_size;
    }

    __device__ std::uint32_t size() const { return first_triplet() + triplet_count; }

    __device__ bool has(std::uint32_t n) const { return n < longer_count || n >= first_triplet(); }

    __device__ std::uint32_t operator[](std::uint32_t n) const {
        return order[n < longer_count ? largest_piece - 1 - n : n - first_triplet()];
    }
};

// The bound holds each thread to 128 registers, so that four blocks fit on a multiprocessor.
__global__ void __launch_bounds__(block_size, 4)
    fit_candidates(fit_arrays a, std::uint32_t piece_size) {
    __shared__ sorted_piece sorted;
    const hit* hits = a.hits.of(this_event()).data();
    const index_range tracks = a.tracks.range(this_event());
    for (const auto first : block_share(tracks, piece_size)) {
        const std::span<track> piece(a.tracks.items + first, min(piece_size, tracks.end - first));
        sorted.sort(piece);
        for (const auto n : share_in_block(sorted.size())) {
            if (!sorted.has(n)) continue;
            track& candidate = piece[sorted[n]];
            const track_fit fit = fit_track(candidate, hits, a.modules);
            // Storing a whole track takes six wide stores, and its fit alone fifteen narrow ones.
            track fitted = candidate;
            fitted.fit = fit;
            fitted.fitted = true;
            candidate = fitted;
        }
        if (has_next_piece(first, tracks, piece_size)) __syncthreads();
    }
}

}  // namespace

void fit_tracks(const fit_arrays& arrays, step_context& context) {
    const per_event<track>& tracks = arrays.tracks;
    // A small piece leaves a warp's room for the gap between the two kinds.
    const std::uint32_t piece_size =
        tracks.capacity >= many_tracks ? largest_piece : block_size - warp_size;
    // Twice the blocks that an average event needs, since a block that loops finishes late.
    const dim3 grid(2 * tracks.capacity / tracks.event_count / piece_size + 1, tracks.event_count);
    fit_candidates<<<grid, block_size, 0, context.stream()>>>(arrays, piece_size);
    memory::check(cudaGetLastError(), "launching the fit");
}

}  // namespace pixeltrack::steps
