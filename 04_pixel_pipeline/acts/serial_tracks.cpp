// From seeds to fitted tracks.

#include <algorithm>
#include <tuple>

#include "acts/serial.hpp"
#include "acts/tracking/start.hpp"

namespace acts {
namespace {

bool has_lower_hits(const track_hits& a, const track_hits& b) {
    return std::lexicographical_compare(a.on, a.on + layer_count, b.on, b.on + layer_count);
}

bool ranks_higher(const track_candidate& a, const track_candidate& b) {
    const bool a_has_hole = a.hits.on[2] == none || a.hits.on[3] == none;
    const bool b_has_hole = b.hits.on[2] == none || b.hits.on[3] == none;
    if (a_has_hole != b_has_hole) return b_has_hole;
    return a.chi2 != b.chi2 ? a.chi2 < b.chi2 : has_lower_hits(a.hits, b.hits);
}

}  // namespace

std::vector<track_candidate> find_candidates(const event_batch& batch, const binned_batch& binned,
                                             const std::vector<seed>& seeds, index_t* link_counts) {
    // One seed at a time, so the pool need only hold one whole tree.
    constexpr index_t capacity = 1 + max_children + max_children * max_children;
    hit_link links[capacity];
    track_state predictions[capacity];

    std::vector<track_candidate> candidates;
    for (const seed& start : seeds) {
        index_t counts[layer_count] = {0, 1};
        const link_pool pool{links, capacity, counts};
        const track_search search{
            batch.points().data(), binned.grids(), &start, 1, pool, predictions};
        for (int layer = middle_layer; layer + 1 < layer_count; ++layer) {
            const index_range parents = pool.on_layer(layer);
            for (index_t i = parents.first; i < parents.end; ++i) {
                predict_link(search, layer, i);
                const children found = children_of(search, layer, i);
                std::copy_n(found.items, found.count, links + parents.end + counts[layer + 1]);
                counts[layer + 1] += found.count;
            }
        }
        const index_range tips = pool.on_layer(layer_count - 1);
        for (index_t i = tips.first; i < tips.end; ++i)
            candidates.push_back(candidate_of(links, &start, i));
        for (int layer = 0; link_counts != nullptr && layer < layer_count; ++layer)
            link_counts[layer] += counts[layer];
    }
    return candidates;
}

std::vector<track_hits> resolve_ambiguities(std::vector<track_candidate> candidates,
                                            std::size_t point_count) {
    std::sort(candidates.begin(), candidates.end(), ranks_higher);
    std::vector<char> is_used(point_count);
    std::vector<track_hits> tracks;
    for (const track_candidate& each : candidates) {
        int shared = 0;
        for (const index_t hit : each.hits.on) shared += hit != none && is_used[hit];
        if (shared > 1) continue;
        for (const index_t hit : each.hits.on)
            if (hit != none) is_used[hit] = true;
        tracks.push_back(each.hits);
    }
    std::sort(tracks.begin(), tracks.end(), has_lower_hits);
    return tracks;
}

std::vector<fit_result> fit_tracks(const event_batch& batch,
                                   const std::vector<track_hits>& tracks) {
    std::vector<fit_result> fits(tracks.size());
    for (std::size_t i = 0; i < tracks.size(); ++i)
        fits[i] = fit_track(batch.points().data(), tracks[i]);
    return fits;
}

void sort_seeds(std::vector<seed>& seeds) {
    std::sort(seeds.begin(), seeds.end(), [](const seed& a, const seed& b) {
        return std::tie(a.middle, a.bottom, a.top) < std::tie(b.middle, b.bottom, b.top);
    });
}

chain_result run_chain(const event_batch& batch, const packed_detector<float>& geometry) {
    const binned_batch binned = bin_points(batch);
    chain_result result;
    result.tracks = resolve_ambiguities(find_candidates(batch, binned, find_seeds(binned)),
                                        batch.points().size());
    result.fits = fit_tracks(batch, result.tracks);
    std::vector<free_track<float>> starts(result.fits.size());
    std::transform(result.fits.begin(), result.fits.end(), starts.begin(), start_of);
    std::vector<journey<float>> journeys(starts.size());
    result.modules.resize(module_slots * starts.size());
    list_all_modules({geometry.view(), starts.data(), static_cast<index_t>(starts.size()),
                      journeys.data(), result.modules.data()});
    return result;
}

}  // namespace acts
