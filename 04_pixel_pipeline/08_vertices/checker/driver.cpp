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

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, chain_trial};

void driver::run(trial chosen) {
    run_step_trial(chosen, try_alone);
}
