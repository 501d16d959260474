#include "checking/step_bench.hpp"
#include "checking/truth.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

static void try_alone(const batch& events, trial_kind kind) {
    laid_out<track> tracks(events, [](const auto& event) { return event.products.tracks; });
    for (track& each : tracks.items) each.vertex = not_selected;
    const std::uint32_t room = tracks.items.size();

    step_bench bench;
    const steps::vertex_arrays arrays{.tracks = bench.input("tracks", tracks),
                                      .vertices = {bench.output<vertex>("vertices.items", room),
                                                   room, bench.zeros("vertices.count", 1)},
                                      .first_vertex = bench.zeros("first_vertex", events.size()),
                                      .vertex_counts = bench.zeros("vertex_counts", events.size())};
    bench.run([&] { steps::find_vertices(arrays, bench); });

    for (std::size_t i = 0; i < events.size(); ++i) {
        const std::uint32_t first = bench.fetch(arrays.first_vertex + i);
        const std::uint32_t count = bench.fetch(arrays.vertex_counts + i);
        event_products found;
        found.vertices = bench.fetch(arrays.vertices.items, {first, first + count});
        found.tracks = bench.fetch(arrays.tracks.items, {tracks.starts[i], tracks.starts[i + 1]});
        if (kind == typical && i == 0) expect_no(vertex_problem(events[i], found.vertices));
        expect_no(vertex_difference(found, events[i].products), i);
    }
}

// Many small collisions, all alike. A thread of the given code fits each, so here that code keeps
// the whole block busy, and the test can put any idleness down to the student's phases.
static worked_event evenly_spread() {
    constexpr int collision_count = 61;
    constexpr int track_count = 3 * collision_count;
    worked_event event;
    std::vector<track>& tracks = event.products.tracks;
    tracks.resize(track_count);
    for (int i = 0; i < track_count; ++i) {
        const int place = i * 37 % track_count;  // along the beam
        tracks[i].quality = track_quality::good;
        tracks[i].hit_count = 4;
        tracks[i].fit.charge_over_pt = 1 / (1 + 0.1F * place);
        tracks[i].fit.zip = 0.25F * (place - place % 3) / 3 + 0.004F * (place % 3);
        // Only a collision's last track is precise enough to be its peak.
        const float error = place % 3 == 2 ? 0.005F : 0.02F;
        tracks[i].fit.line_covariance[2] = error * error;
    }
    event.products.vertices = cpu::find_vertices(tracks);
    return event;
}

constexpr driver::trial even_trial{-1, 1, "your step alone, on many small collisions"};

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, even_trial,
                                                   chain_trial};

void driver::run(trial chosen) {
    if (chosen.size == even_trial.size) return try_alone({evenly_spread()}, awkward);
    run_step_trial(chosen, try_alone);
}
