// Whole events: whether they resemble CMS's, and whether the reconstruction finds their truth.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <set>

#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/generator/production.hpp"
#include "pixeltrack/generator/survey/occupancy.hpp"
#include "pixeltrack/generator/survey/performance.hpp"

using namespace pixeltrack;
using namespace pixeltrack::generator;
using Catch::Matchers::WithinAbs;

namespace {

const event_generator& source() {
    static const event_generator generator;
    return generator;
}

auto near(double target, double fraction) {
    return WithinAbs(target, fraction * target);
}

performance measure(const sample& series, int event_count) {
    performance tally;
    produce(source(), series, event_count, [&](const auto& event, const auto& products) {
        tally.add(source().detector().beam, event.truth, products);
    });
    return tally;
}

}  // namespace

TEST_CASE("an event depends on its seed and its index, and on nothing else") {
    const generated_event first = source().generate({2, 5}, 3);
    CHECK((source().generate({2, 5}, 4).truth != first.truth));
    CHECK((source().generate({2, 6}, 3).truth != first.truth));
    const generated_event again = event_generator().generate({2, 5}, 3);
    CHECK((again.raw == first.raw));
    CHECK((again.truth == first.truth));
}

TEST_CASE("a pile-up out of range is refused") {
    const double pileup = GENERATE(-1.0, highest_pileup + 1, double{NAN});
    CHECK_THROWS_AS(source().generate({pileup, 1}, 0), std::invalid_argument);
}

TEST_CASE("events are well formed from no pile-up to 200") {
    const double pileup = GENERATE(0, 200);
    const auto [raw, truth] = source().generate({pileup, 1}, 0);
    CHECK_THAT(truth.vertices.size(), WithinAbs(1 + pileup, 4 * std::sqrt(pileup)));

    event_products products;
    cpu::unpack(source().detector(), raw, products);
    CHECK(products.errors.empty());

    // CMS's program needs each module's pixels together. None is read twice.
    std::set<std::array<int, 3>> pixels;
    std::set<int> modules;
    int previous = no_module;
    for (const digi& pixel : products.digis) {
        if (pixel.module == no_module) continue;
        if (pixel.module != previous) REQUIRE(modules.insert(pixel.module).second);
        if (!pixels.insert({pixel.module, pixel.row, pixel.column}).second) FAIL("read twice");
        previous = pixel.module;
    }
    REQUIRE(!truth.hits.empty());
    CHECK(std::ranges::all_of(truth.hits, [&](const true_hit& hit) {
        return pixels.contains({hit.module, hit.row, hit.column});
    }));
}

TEST_CASE("the reconstruction finds the particles, and knows its errors") {
    const performance tally = measure({50, 11}, 8);
    CHECK(tally.fast_efficiency.mean() > 0.95);
    CHECK(tally.slow_efficiency.mean() > 0.8);
    CHECK(tally.longer_fakes.mean() < 0.02);
    CHECK(tally.triplet_fakes.mean() < 0.75);  // three hits in a row are easily found by chance
    CHECK(tally.duplicates.mean() < 0.01);
    CHECK(tally.matched_vertices.mean() > 0.9);

    // The fit spreads the matter evenly along the track, so its errors are good to about a third.
    int index = 0;
    for (const auto* estimate : {&tally.hit_x, &tally.hit_y, &tally.phi, &tally.tip,
                                 &tally.charge_over_pt, &tally.cot_theta, &tally.zip}) {
        CAPTURE(index++);
        CHECK_THAT(estimate->pulls.median(), WithinAbs(0, 0.1));
        CHECK_THAT(estimate->pulls.width(), WithinAbs(1, 0.35));
    }
    // There are only 250 vertices, and each one's error is itself estimated from a few tracks.
    CHECK_THAT(tally.vertex_z.pulls.median(), WithinAbs(0, 0.3));
    CHECK_THAT(tally.vertex_z.pulls.width(), WithinAbs(1.2, 0.5));
    CHECK(tally.vertex_z.residuals.width() < 0.006);
}

TEST_CASE("tracks do not match the truth of another event") {
    performance tally;
    tally.add(source().detector().beam, source().generate({10, 1}, 0).truth,
              reconstruct(source().detector(), source().generate({10, 1}, 1).raw));
    CHECK(tally.fast_efficiency.mean() == 0);
    CHECK(tally.longer_fakes.mean() == 1);
    CHECK(tally.matched_vertices.mean() == 0);
}

// The totals are the published ones of CMS's 1000 events. The clusters are those of its first.
TEST_CASE("at pile-up 50, events resemble CMS's", "[full]") {
    occupancy seen;
    produce(source(), {50, 12}, 100,
            [&](const auto&, const auto& products) { seen.add(products); });
    CHECK_THAT(seen.modules.mean(), near(1811.7, 0.02));
    CHECK_THAT(seen.digis.mean(), near(59'825, 0.15));
    CHECK_THAT(seen.clusters.mean(), near(15'097, 0.15));
    CHECK_THAT(seen.candidates.mean(), near(5336, 0.2));
    CHECK_THAT(seen.vertices.mean(), near(31.0, 0.25));
    CHECK_THAT(seen.digis.deviation(), near(10'978, 0.25));
    CHECK_THAT(seen.candidates.deviation(), near(1980, 0.3));

    struct region {
        double cluster_count, pixels, rows, columns;
    };
    constexpr std::array<region, 5> cms{{{2238, 6.28, 2.16, 5.18},
                                         {1956, 4.08, 2.27, 2.96},
                                         {1572, 4.06, 2.64, 2.55},
                                         {1177, 3.56, 2.49, 2.19},
                                         {5342, 2.93, 2.06, 1.96}}};
    for (std::size_t i = 0; i < cms.size(); ++i) {
        CAPTURE(i);
        const occupancy::cluster_shapes& ours = seen.regions[i];
        const double share = ours.pixels.count / (seen.clusters.mean() * seen.clusters.count());
        CHECK_THAT(share, near(cms[i].cluster_count / 12'285, 0.1));
        CHECK_THAT(ours.pixels.mean(), near(cms[i].pixels, 0.15));
        CHECK_THAT(ours.rows.mean(), near(cms[i].rows, 0.15));
        CHECK_THAT(ours.columns.mean(), near(cms[i].columns, 0.15));
    }
}
