#include "checking/step_bench.hpp"

using namespace pixeltrack;
using namespace pixeltrack::checking;

static void try_alone(const batch& events, trial_kind kind) {
    const laid_out<digi> digis(events, [](const auto& event) { return event.products.digis; });
    // Wrong labels can make as many clusters as there are digis.
    const std::uint32_t room = digis.items.size();
    const std::uint32_t event_count = events.size();

    step_bench bench;
    bench.has_zeroed_scratch = kind == awkward;
    const steps::cluster_arrays arrays{
        .digis = bench.input("digis", digis),
        .clusters = {bench.output<cluster>("clusters.items", room), room,
                     bench.zeros("clusters.starts", event_count + 1), event_count},
        .hit_of_digi = bench.output<std::int32_t>("hit_of_digi", room),
        .active_module_counts = bench.zeros("active_module_counts", event_count)};
    bench.run([&] { steps::find_clusters(arrays, bench); });

    for (std::size_t i = 0; i < events.size(); ++i) {
        const auto found = bench.fetch(arrays.hit_of_digi, {digis.starts[i], digis.starts[i + 1]});
        expect_no(cluster_difference(found, events[i].products), i);
    }
}

// Other batches have words that hold no pixel, and so leave room at the end of every array.
static worked_event only_pixels() {
    worked_event event = generated(0, 1);
    event_products& made = event.products;
    std::size_t count = 0;
    for (std::size_t i = 0; i < made.digis.size(); ++i) {
        if (!made.digis[i].usable()) continue;
        made.digis[count] = made.digis[i];
        made.hit_of_digi[count++] = made.hit_of_digi[i];
    }
    made.digis.resize(count);
    made.hit_of_digi.resize(count);
    return event;
}

constexpr driver::trial full_trial{-1, 1, "your step alone, on pixels that fill their arrays"};

const std::vector<driver::trial> driver::trials = {typical_trial, awkward_trial, full_trial,
                                                   chain_trial};

void driver::run(trial chosen) {
    if (chosen.size == full_trial.size) return try_alone({only_pixels()}, typical);
    run_step_trial(chosen, try_alone);
}
