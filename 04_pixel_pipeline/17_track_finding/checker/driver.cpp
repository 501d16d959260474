#include "workbook/driver/driver.hpp"

#include "../link_steps.hpp"
#include "acts/compare.hpp"
#include "acts/kernels/launches.hpp"

using namespace acts;
using driver::expect;

// Sizes are numbers of particles. These also choose what is awkward about the trial.
constexpr int crowded = 50;
constexpr int one_short = 21;
constexpr int far_too_small = 10;

const std::vector<driver::trial> driver::trials = {
    {300, 1, "300 particles"},
    {1, 1, "one particle"},
    {crowded, 1, "three times as many links on layer 2 as seeds"},
    {one_short, 1, "a pool that is one link too small"},
    {far_too_small, 1, "a pool that is full after layer 1"}};

void queue_predictions(const track_search& search, int layer) {
    launch_prediction(search, layer, nullptr);
}

namespace {

// Gives each hit on the layer two close neighbours, so that its parent has three children.
event_batch with_twins(const event_batch& event, index_t layer) {
    std::vector<space_point> points = event.points();
    for (const space_point& each : event.points()) {
        if (each.layer != layer) continue;
        points.push_back({each.x, each.y, each.z + 0.011F, each.layer});
        points.push_back({each.x, each.y, each.z - 0.007F, each.layer});
    }
    event_batch twinned;
    twinned.add_event(points);
    return twinned;
}

// A digest of the candidates' hits that does not depend on their order.
std::uint64_t digest_of(const std::vector<track_candidate>& candidates) {
    std::uint64_t sum = 0;
    for (const track_candidate& each : candidates) {
        std::uint64_t mixed = 0;
        for (const index_t hit : each.hits.on)
            mixed = (mixed ^ mixed >> 29 ^ hit) * 0x9e3779b97f4a7c15;
        sum += mixed;
    }
    return sum;
}

std::vector<track_candidate> candidates_in(const link_pool& pool, const std::vector<seed>& seeds,
                                           std::size_t point_count) {
    for (int layer = middle_layer + 1; layer < layer_count; ++layer) {
        const index_range parents = pool.on_layer(layer - 1);
        for (index_t i = pool.on_layer(layer).first; i < pool.on_layer(layer).end; ++i) {
            const hit_link link = pool.links[i];
            expect(link.parent >= parents.first && link.parent < parents.end &&
                       link.seed < seeds.size() && (link.hit == none || link.hit < point_count),
                   "links[%u] is not a link of layer %d\n"
                   "      expected  a parent from %u to %u\n      observed  %u\n"
                   "Does each layer start at pool.first_on(layer), and have no gaps?\n"
                   "Is a child that fits stored, even if its siblings do not fit?",
                   i, layer, parents.first, parents.end - 1, link.parent);
        }
    }
    std::vector<track_candidate> candidates;
    const index_range tips = pool.on_layer(layer_count - 1);
    for (index_t i = tips.first; i < tips.end; ++i)
        candidates.push_back(candidate_of(pool.links, seeds.data(), i));
    return candidates;
}

}  // namespace

void driver::run(trial chosen) {
    const generated_batch made =
        generate_events({.tracks = unsigned(chosen.size), .lost_hit_fraction = 0.05});
    // With twins on the last layer, a pool that is one short ends among one parent's children.
    const event_batch event = chosen.size == crowded     ? with_twins(made.batch, 2)
                              : chosen.size == one_short ? with_twins(made.batch, 3)
                                                         : made.batch;
    const binned_batch binned = bin_points(event);
    const std::vector<seed> seeds = find_seeds(binned);
    const index_t seed_count = seeds.size();
    index_t wanted[layer_count] = {};
    const std::vector<track_candidate> expected = find_candidates(event, binned, seeds, wanted);
    const index_t total = wanted[1] + wanted[2] + wanted[3];
    const index_t capacity = chosen.size == far_too_small ? seed_count
                             : chosen.size == one_short   ? total - 1
                             : chosen.size == crowded     ? total
                                                          : 2 * total;

    const array<hit_link> links("links", managed, capacity);
    const array<index_t> counts("counts", managed, layer_count);
    const array<track_state> predictions("predictions", managed, capacity);
    const array points("input", managed, event.points());
    const array binned_points("input", managed, binned.points);
    const array starts("input", managed, binned.starts);
    const array all_seeds("input", managed, seeds);
    const track_search search{points,     {binned_points, starts},   all_seeds,
                              seed_count, {links, capacity, counts}, predictions};
    launch_pool_reset(search, nullptr);
    check(cudaDeviceSynchronize());

    observe([&] { grow_tracks(search); });
    check(cudaDeviceSynchronize());

    // Links that did not fit have no children.
    if (chosen.size == far_too_small) wanted[3] = 0;
    for (int layer = middle_layer; layer < layer_count; ++layer) {
        expect(counts[layer] == wanted[layer],
               "the count of links on layer %d is wrong\n"
               "      expected  %u\n      observed  %u\n"
               "Is every parent processed, even if they outnumber the threads?\n"
               "Is every child counted, even one for which the pool has no room?",
               layer, wanted[layer], counts[layer]);
    }
    const std::vector<track_candidate> found =
        candidates_in(search.pool, seeds, event.points().size());
    if (chosen.size == trials[0].size) {
        const double percent = 100.0 *
                               count_true(resolve_ambiguities(found, event.points().size()), made) /
                               chosen.size;
        expect(percent >= 97,
               "too few particles are found\n"
               "      expected  at least 97%%\n      observed  %.1f%%\n"
               "Is each child stored, at an index of its own?",
               percent);
    }
    expect(capacity < total || digest_of(found) == digest_of(expected),
           "`links` does not hold the serial code's branches\n"
           "Is each child stored as children_of gave it, at an index of its own?");
}
