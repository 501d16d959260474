// The quality cuts and the two rounds of duplicate removal, with a thread for each track.
//
// Each hit has a linked list of its uses by tracks that pass the cuts. Use number
// track * max_hits_per_track + n is that track's use of its nth hit.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/quality.hpp"

namespace pixeltrack::steps {
namespace {

__device__ std::uint32_t* first_uses_in_event(const quality_arrays& a) {
    return a.first_use + a.hits.starts[this_event()];
}

__global__ void apply_cuts(quality_arrays a) {
    for (const auto i : my_share(a.tracks)) {
        track& candidate = a.tracks.items[i];
        if (!candidate.fitted || !passes_quality_cuts(candidate)) continue;
        candidate.quality = track_quality::good;
        for (int n = 0; n < candidate.hit_count; ++n) {
            const std::uint32_t use = i * max_hits_per_track + n;
            a.next_use[use] = atomicExch(&first_uses_in_event(a)[candidate.hits[n]], use);
        }
    }
}

// Whether wins(rival) holds for any listed track that shares a hit with `candidate`.
template <class function>
__device__ bool any_rival(const quality_arrays& a, const track& candidate, function wins) {
    for (int n = 0; n < candidate.hit_count; ++n) {
        auto use = first_uses_in_event(a)[candidate.hits[n]];
        for (; use != end_of_list; use = a.next_use[use]) {
            if (wins(use / max_hits_per_track)) return true;
        }
    }
    return false;
}

__global__ void compare_by_doublets(quality_arrays a) {
    for (const auto i : my_share(a.tracks)) {
        const track& candidate = a.tracks.items[i];
        if (candidate.quality != track_quality::good) continue;
        a.won_doublets[i] = !any_rival(a, candidate, [&](std::uint32_t rival) {
            return shared_doublet_rule::loses(candidate, a.tracks.items[rival]);
        });
    }
}

// No thread reads another track's quality, so each may change its own at any time.
__global__ void compare_by_hits(quality_arrays a) {
    for (const auto i : my_share(a.tracks)) {
        track& candidate = a.tracks.items[i];
        if (candidate.quality != track_quality::good) continue;
        const auto wins = [&](std::uint32_t rival) {
            return a.won_doublets[rival] &&
                   shared_hit_rule::loses(candidate, a.tracks.items[rival]);
        };
        if (!a.won_doublets[i] || any_rival(a, candidate, wins)) {
            candidate.quality = track_quality::duplicate;
        }
    }
}

}  // namespace

void judge_quality(const quality_arrays& arrays, cudaStream_t stream) {
    const dim3 over_tracks = grid_over(arrays.tracks);
    fill_bytes(arrays.first_use, arrays.hits.capacity, 0xFF, stream);
    apply_cuts<<<over_tracks, block_size, 0, stream>>>(arrays);
    compare_by_doublets<<<over_tracks, block_size, 0, stream>>>(arrays);
    compare_by_hits<<<over_tracks, block_size, 0, stream>>>(arrays);
    memory::check(cudaGetLastError(), "launching the quality cuts");
}

}  // namespace pixeltrack::steps
