#include "workbook/driver/driver.hpp"

#include "acts/serial.hpp"

using namespace acts;

index_t seed_event(const space_point* points, index_t point_count, seed* seeds);

const std::vector<driver::trial> driver::trials = {
    {1100, 1, "4400 points"}, {1, 1, "4 points"}, {65, 1, "263 points"}};

// Adds three points that pass every test of a seed, but for is_doublet on the inner two: their line
// meets the beam just too far out. In a generated event, the later tests reject all such pairs too.
static event_batch with_a_near_miss(const event_batch& event) {
    std::vector<space_point> points = event.points();
    for (const index_t layer : {0, 1, 2}) {
        const float z = layer == bottom_layer ? max_z0_mm + 0.02F : max_z0_mm - 0.02F;
        points.push_back({float(layer_radius(layer)), 0, z, layer});
    }
    event_batch extended;
    extended.add_event(points);
    return extended;
}

void driver::run(trial chosen) {
    event_batch event = generate_events({.tracks = unsigned(chosen.size)}).batch;
    if (chosen.size == trials.back().size) event = with_a_near_miss(event);
    std::vector<seed> expected = find_seeds(bin_points(event));
    sort_seeds(expected);

    // The test reads the size of the answer from this: it is half the room.
    const std::size_t room = 2 * expected.size();
    const array points("points", on_device, event.points());
    seed* seeds = nullptr;
    check(cudaMallocHost(&seeds, room * sizeof(seed)));

    index_t count = 0;
    observe([&] { count = seed_event(points, event.points().size(), seeds); });

    expect(count == expected.size(),
           "the number of seeds is wrong\n      expected  %zu\n      observed  %u\n"
           "Is offer_seeds called only when is_doublet is true? When the search "
           "begins,\ndoes starts[bin] say where that bin starts?",
           expected.size(), count);
    std::vector<seed> found(seeds, seeds + count);
    sort_seeds(found);
    for (index_t i = 0; i < count; ++i) {
        const seed& a = expected[i];
        const seed& b = found[i];
        expect(a == b,
               "`seeds` holds a wrong one; in order of middle points, it is number %u\n"
               "      expected  points %u, %u and %u, weight %g\n"
               "      observed  points %u, %u and %u, weight %g\n"
               "Does each seed get an index of its own? Is the copy's size in bytes?",
               i, a.bottom, a.middle, a.top, a.weight, b.bottom, b.middle, b.top, b.weight);
    }
    check(cudaFreeHost(seeds));
}
