#include "checking/step_bench.hpp"
#include "checking/truth.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

static void try_alone(const batch& events, trial_kind kind) {
    const laid_out<track> tracks(events, [](const auto& event) { return event.candidates; });

    step_bench bench;
    const steps::fit_arrays arrays{.hits = bench.input("hits", hits_of(events)),
                                   .modules = bench.input("modules", detector().geometry.modules),
                                   .tracks = bench.input("tracks", tracks)};
    bench.run([&] { steps::fit_tracks(arrays, bench); });

    for (std::size_t i = 0; i < events.size(); ++i) {
        const auto found =
            bench.fetch(arrays.tracks.items, {tracks.starts[i], tracks.starts[i + 1]});
        if (kind == typical && i == 0) expect_no(pull_problem(events[i], found));
        expect_no(fit_difference(found, events[i].products.tracks), i);
    }
}

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, chain_trial};

void driver::run(trial chosen) {
    run_step_trial(chosen, try_alone);
}
