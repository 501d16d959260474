#include "checking/step_bench.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

static void try_alone(const batch& events, trial_kind kind) {
    laid_out<cluster> clusters(events, [](const auto& event) { return event.clusters; });
    // As in the application, the array has room to spare, or else lacks some.
    const std::vector<cluster> all_clusters = clusters.items;
    const std::uint32_t count = all_clusters.size();
    clusters.items.resize(kind == cramped ? count / 2 : count + count / 5);

    // The generator's beam is on the axis, where forgetting it would not show.
    conditions setup = detector();
    setup.beam.position = {0.11F, -0.07F, 0.4F};
    const std::vector<hit> wanted = cpu::make_hits(setup, all_clusters);

    step_bench bench;
    const detector_geometry& geometry = setup.geometry;
    const steps::hit_arrays arrays{
        .clusters = bench.input("clusters", clusters),
        .geometry = {geometry.sensor, bench.input("geometry.modules", geometry.modules)},
        .beam = bench.input("beam", std::vector{setup.beam.position}),
        .hits = bench.output<hit>("hits", clusters.items.size())};
    bench.run([&] { steps::make_hits(arrays, bench); });
    if (kind == cramped) return;  // it need only stay in bounds

    const std::vector<hit> found = bench.fetch(arrays.hits, {0, count});
    expect_no(first_unwritten("hits", found));
    expect_no(hit_difference(found, wanted));
}

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, cramped_trial,
                                                   chain_trial};

void driver::run(trial chosen) {
    run_step_trial(chosen, try_alone);
}
