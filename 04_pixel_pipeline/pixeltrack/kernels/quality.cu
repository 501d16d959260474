// Selects the good tracks: applies the quality cuts (thresholds on the fit's results), and then
// removes duplicates in two rounds.
//
// For each round, each hit has a linked list of the tracks that use it and are still good. No
// thread reads another track's quality, so each may change its own at any time.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/quality.hpp"

namespace pixeltrack::steps {
namespace {

// An element of those lists. Number track * max_hits_per_track + n stands for that track's nth hit.
// It repeats enough of the track to rule out most rivals without loading them.
struct alignas(16) hit_use {
    std::uint32_t next;
    std::uint32_t previous_hit;
    std::int32_t hit_count;
    float miss;  // the distance from the beam
};

struct use_lists {
    std::uint32_t* first_uses;  // by hit
    hit_use* uses;
};

struct work : quality_arrays {
    use_lists by_doublets;  // these leave out a track's first hit, since no doublet ends there
    use_lists by_hits;
};

__device__ std::uint32_t& first_use(const work& w, const use_lists& lists, std::uint32_t hit) {
    return lists.first_uses[w.hits.starts[this_event()] + hit];
}

__device__ hit_use use_of(const track& own, int n, std::uint32_t next) {
    return {next, own.hits[n > 0 ? n - 1 : 0], own.hit_count, fabsf(own.fit.tip)};
}

// Enters track i in the lists of its hits from the nth onwards. All the atomics come before the
// stores that need their results, so that their latencies overlap.
__device__ void enter(const work& w, const use_lists& lists, std::uint32_t i, int first_n) {
    const track own = w.tracks.items[i];
    std::uint32_t nexts[max_hits_per_track]{};
    for (int n = first_n; n < max_hits_per_track; ++n) {
        if (n >= own.hit_count) continue;
        nexts[n] = atomicExch(&first_use(w, lists, own.hits[n]), i * max_hits_per_track + n);
    }
    for (int n = first_n; n < max_hits_per_track; ++n) {
        if (n < own.hit_count) lists.uses[i * max_hits_per_track + n] = use_of(own, n, nexts[n]);
    }
}

// Whether track i loses to any other in the lists of its hits from the nth onwards. A rival is
// loaded for wins(rival, candidate) only if may_win(its use, the candidate's use).
template <class quick_test, class full_test>
__device__ bool loses(const work& w, const use_lists& lists, std::uint32_t i, int n,
                      quick_test may_win, full_test wins) {
    const track& candidate = w.tracks.items[i];
    for (; n < candidate.hit_count; ++n) {
        const hit_use own = use_of(candidate, n, end_of_list);
        for (auto j = first_use(w, lists, candidate.hits[n]); j != end_of_list;) {
            const std::uint32_t rival = j / max_hits_per_track;
            const hit_use use = lists.uses[j];
            if (rival != i && may_win(use, own) && wins(w.tracks.items[rival], candidate)) {
                return true;
            }
            j = use.next;
        }
    }
    return false;
}

__global__ void apply_cuts(work w) {
    for (const auto i : my_share(w.tracks)) {
        const track candidate = w.tracks.items[i];  // a copy, so that it is loaded all at once
        if (!candidate.fitted || !passes_quality_cuts(candidate)) continue;
        enter(w, w.by_doublets, i, 1);
        w.tracks.items[i].quality = track_quality::good;
    }
}

__global__ void compare_by_doublets(work w) {
    // This is shared_doublet_rule: two tracks share a doublet if they reach a hit from the same
    // hit.
    const auto may_win = [](hit_use rival, hit_use own) {
        return rival.previous_hit == own.previous_hit && rival.miss <= own.miss;
    };
    const auto wins = [](const track& rival, const track& own) {
        return closer_to_beam(rival, own);
    };
    const index_range tracks = w.tracks.range(this_event());
    for (const auto first : block_share(tracks, block_size)) {
        const std::uint32_t i = first + threadIdx.x;
        const bool was_good = i < tracks.end && w.tracks.items[i].quality == track_quality::good;
        const bool lost = was_good && loses(w, w.by_doublets, i, 1, may_win, wins);
        __syncwarp();  // or else each thread might go on alone, as its search ends
        if (lost) w.tracks.items[i].quality = track_quality::duplicate;
        if (was_good && !lost) enter(w, w.by_hits, i, 0);
    }
}

__global__ void compare_by_hits(work w) {
    const auto may_win = [](hit_use rival, hit_use own) {
        return rival.hit_count > own.hit_count || (own.hit_count == 3 && rival.miss <= own.miss);
    };
    const auto wins = [](const track& rival, const track& own) {
        return shared_hit_rule::loses(own, rival);
    };
    for (const auto i : my_share(w.tracks)) {
        if (w.tracks.items[i].quality != track_quality::good) continue;
        if (loses(w, w.by_hits, i, 0, may_win, wins)) {
            w.tracks.items[i].quality = track_quality::duplicate;
        } else {
            atomicAdd(&w.good_counts[this_event()], 1U);
        }
    }
}

}  // namespace

void judge_quality(const quality_arrays& arrays, step_context& context) {
    const std::size_t hit_room = arrays.hits.capacity;
    const std::size_t use_room = std::size_t{arrays.tracks.capacity} * max_hits_per_track;
    auto* first_uses = context.filled_scratch<std::uint32_t>("first uses", 2 * hit_room, 0xFF);
    const work w{arrays,
                 {first_uses, context.scratch<hit_use>("uses of doublets", use_room)},
                 {first_uses + hit_room, context.scratch<hit_use>("uses of hits", use_room)}};

    const dim3 over_tracks = grid_over(arrays.tracks);
    apply_cuts<<<over_tracks, block_size, 0, context.stream()>>>(w);
    compare_by_doublets<<<over_tracks, block_size, 0, context.stream()>>>(w);
    compare_by_hits<<<over_tracks, block_size, 0, context.stream()>>>(w);
    memory::check(cudaGetLastError(), "launching the quality cuts");
}

}  // namespace pixeltrack::steps
