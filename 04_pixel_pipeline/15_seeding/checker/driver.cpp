#include "workbook/driver/driver.hpp"

#include "acts/driver_tools.hpp"
#include "acts/serial.hpp"

using namespace acts;
using namespace acts::testing;

index_t seed_event(const space_point* points, index_t point_count, seed* seeds);

const std::vector<driver::trial> driver::trials = {
    {1100, 1, "4400 points"}, {1, 1, "4 points"}, {65, 1, "260 points"}};

void driver::run(trial chosen) {
    const event_batch event = generate_events({.tracks = unsigned(chosen.size)}).batch;
    std::vector<seed> expected = find_seeds(bin_points(event));
    sort_seeds(expected);

    // The test reads the size of the answer from this: it is half the room.
    const std::size_t room = 2 * expected.size();
    space_point* points = nullptr;
    seed* seeds = nullptr;
    check(cudaMalloc(&points, size_bytes(event.points())));
    check(cudaMallocHost(&seeds, room * sizeof(seed)));
    upload(points, event.points());

    index_t count = 0;
    observe([&] { count = seed_event(points, event.points().size(), seeds); });

    explain_unless(count == expected.size(),
                   "the number of seeds is wrong\n      expected  %zu\n      observed  %u\n"
                   "Is each bottom that makes a doublet offered, and no other? When the search "
                   "begins,\ndoes starts[bin] say where that bin starts?",
                   expected.size(), count);
    std::vector<seed> found(seeds, seeds + count);
    sort_seeds(found);
    for (index_t i = 0; i < count; ++i) {
        const seed& a = expected[i];
        const seed& b = found[i];
        explain_unless(a == b,
                       "`seeds` holds a wrong one; in order of middle points, it is number %u\n"
                       "      expected  points %u, %u and %u, weight %g\n"
                       "      observed  points %u, %u and %u, weight %g\n"
                       "Does each seed get a place of its own? Is the copy's size in bytes?",
                       i, a.bottom, a.middle, a.top, a.weight, b.bottom, b.middle, b.top, b.weight);
    }
    check(cudaFree(points));
    check(cudaFreeHost(seeds));
}
