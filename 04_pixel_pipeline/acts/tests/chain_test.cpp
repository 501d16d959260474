// The kernels against the serial code, in the simulator or on a GPU.

#include <catch2/catch_test_macros.hpp>
#include <stdexcept>

#include "acts/compare.hpp"
#include "acts/device_chain.hpp"

using namespace acts;
using memory::variant;

namespace {

const packed_detector<float> barrel = toy_barrel<float>().pack();

void check_same(const chain_result& found, const chain_result& expected) {
    REQUIRE(found.tracks.size() == expected.tracks.size());
    CHECK((found.tracks == expected.tracks));
    CHECK((found.modules == expected.modules));
    std::size_t agreeing = 0;
    for (std::size_t i = 0; i < found.fits.size(); ++i)
        agreeing += agree(found.fits[i], expected.fits[i]);
    CHECK(agreeing == expected.fits.size());
}

// Batches that grow and shrink, so that buffers are both enlarged and reused.
void check_batches(variant how, fitter how_to_fit) {
    device_chain chain(how, barrel);
    for (const std::size_t tracks : {1, 67, 0, 30}) {
        CAPTURE(memory::name(how), tracks);
        const event_batch batch =
            generate_events({.events = 3, .tracks = tracks, .lost_hit_fraction = 0.2}).batch;
        const chain_result expected = run_chain(batch, barrel);
        CHECK(expected.tracks.size() >= 3 * tracks * 9 / 10);
        check_same(chain.run(batch, how_to_fit), expected);
    }
}

// Nearly parallel straight tracks, across phi = pi: almost any choice of their points fits.
// The offsets are irregular, or rounding alone would decide between equally good candidates.
event_batch narrow_jet(int track_count) {
    std::vector<space_point> points;
    for (index_t layer = 0; layer < layer_count; ++layer) {
        for (int i = 0; i < track_count; ++i)
            points.push_back({float(-layer_radius(layer)), 0.015F * sinf(7.3F * i + layer),
                              0.02F * sinf(2.9F * i * (layer + 1)), layer});
    }
    event_batch batch;
    batch.add_event(points);
    return batch;
}

}  // namespace

TEST_CASE("the kernels find the serial code's tracks, with either shape of fit") {
    check_batches(variant::explicit_copies, fitter::per_thread);
    check_batches(variant::explicit_copies, fitter::per_block);
}

TEST_CASE("so they do in every managed variant", "[managed]") {
    for (const variant how : memory::all_variants)
        if (how != variant::explicit_copies) check_batches(how, fitter::per_thread);
}

TEST_CASE("a jet that overflows the doublets and the links loses nothing") {
    const event_batch batch = narrow_jet(33);
    const binned_batch binned = bin_points(batch);
    std::vector<seed> expected = find_seeds(binned);
    REQUIRE(expected.size() == 33 * seeds_per_middle);
    REQUIRE(find_candidates(batch, binned, expected).size() == 9 * expected.size());
    sort_seeds(expected);

    const memory::stream stream;
    for (const unsigned block_size : {32U, max_seeding_block}) {
        device_seeding seeding(variant::explicit_copies, stream);
        seeding.load(batch);
        seeding.run(block_size);
        const std::span<const seed> fetched = seeding.fetch_seeds();
        std::vector<seed> found(fetched.begin(), fetched.end());
        sort_seeds(found);
        CHECK((found == expected));
    }
    check_same(device_chain(variant::explicit_copies, barrel).run(batch), run_chain(batch, barrel));
}

TEST_CASE("events with too few points give no tracks, and do not disturb the others") {
    event_batch batch;
    device_chain chain(variant::explicit_copies, barrel);
    CHECK(chain.run(batch).tracks.empty());
    batch.add_event({});
    batch.add_event(std::vector<space_point>{{70, 0, 270, 1}});
    CHECK(chain.run(batch).tracks.empty());

    // Perfectly straight, so its curvature is exactly zero.
    batch.add_event(
        std::vector<space_point>{{160, 0, 9, 3}, {30, 0, 9, 0}, {70, 0, 9, 1}, {110, 0, 9, 2}});
    const chain_result found = chain.run(batch);
    REQUIRE(found.tracks.size() == 1);
    CHECK((found.tracks[0] == track_hits{{2, 3, 4, 1}}));
    CHECK(found.fits[0].chi2 < 1e-6);
    CHECK(found.modules[layer_count - 1] != none);
}

TEST_CASE("a point that is not on its layer is refused, and the batch is unchanged") {
    event_batch batch;
    for (const space_point bad :
         {space_point{30, 0, 0, 1}, {160, 0, 0, 4}, {30, 0, 271, 0}, {NAN, 0, 0, 0}}) {
        CHECK_THROWS_AS(batch.add_event(std::vector<space_point>{{30, 0, 0, 0}, bad}),
                        std::invalid_argument);
    }
    CHECK(batch.event_count() == 0);
    CHECK(batch.points().empty());
}
