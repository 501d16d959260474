#include "checking/step_bench.hpp"
#include "pixeltrack/physics/ntuplets.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

static std::uint32_t count_links(const std::vector<hit>& hits, const batch_doublets& pairs) {
    std::uint32_t count = 0;
    for (const doublet& outer : pairs.doublets) {
        const hit& middle = hits[outer.inner];
        const hit& last = hits[outer.outer];
        const index_range incoming = pairs.ending_on[outer.inner];
        for (auto j = incoming.first; j < incoming.end; ++j) {
            const doublet& inner = pairs.doublets[j];
            count += rz_alignment(middle, last).holds_for(inner.inner_point) &&
                     on_circle_from_beam(hits[inner.inner], middle, last);
        }
    }
    return count;
}

// Each room is what is needed, and this much more.
static void try_with(const batch& events, int spare_links, int spare_tracks) {
    const laid_out<hit> hits = hits_of(events);
    const laid_out<track> wanted(events, [](const auto& event) { return event.candidates; });
    batch_doublets pairs(events);
    const std::uint32_t link_count = count_links(hits.items, pairs);
    const std::uint32_t doublet_count = pairs.doublets.size();
    pairs.doublets.resize(doublet_count + 100, {end_of_list, end_of_list, {}});
    const std::uint32_t room = wanted.items.size() + spare_tracks;
    const std::uint32_t event_count = events.size();

    step_bench bench;
    const steps::ntuplet_arrays arrays{
        .hits = bench.input("hits", hits),
        .doublets = {bench.input("doublets.items", pairs.doublets),
                     static_cast<std::uint32_t>(pairs.doublets.size()),
                     bench.input("doublets.count", std::vector{doublet_count})},
        .ending_on = bench.input("ending_on", pairs.ending_on),
        .tracks = {bench.output<track>("tracks.items", room), room,
                   bench.zeros("tracks.starts", event_count + 1), event_count},
        .link_count = bench.zeros("link_count", 1),
        .link_capacity = link_count + spare_links};
    bench.run([&] { steps::find_ntuplets(arrays, bench); });

    driver::expect_equal("*link_count", bench.fetch(arrays.link_count), link_count);
    if (spare_links < 0) return;
    const std::vector<std::uint32_t> starts =
        bench.fetch(arrays.tracks.starts, {0, event_count + 1});
    for (std::uint32_t i = 0; i <= event_count; ++i) {
        if (starts[i] == wanted.starts[i]) continue;
        expect_no(mismatch(
            "the number of links is right, but tracks.starts[" + std::to_string(i) + "] is wrong",
            wanted.starts[i], starts[i]));
    }
    if (spare_tracks < 0) return;
    expect_no(
        first_unwritten("tracks.items", bench.fetch(arrays.tracks.items, {0, starts.back()})));
    for (std::uint32_t i = 0; i < event_count; ++i) {
        const std::vector<track> found =
            bench.fetch(arrays.tracks.items, {starts[i], starts[i + 1]});
        expect_no(candidate_difference(found, events[i].candidates), i);
    }
}

static void try_alone(const batch& events, trial_kind kind) {
    if (kind == typical) return try_with(events, 500, 500);
    if (kind == awkward) return try_with(events, 0, 0);
    try_with(events, -20, 0);
    try_with(events, 0, -1);
}

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, cramped_trial,
                                                   chain_trial};

void driver::run(trial chosen) {
    run_step_trial(chosen, try_alone);
}
