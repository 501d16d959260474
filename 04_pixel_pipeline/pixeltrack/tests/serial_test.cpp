// The serial reconstruction, on whole events.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>
#include <set>

#include "checking/odd_events.hpp"
#include "pixeltrack/cpu/reconstruct.hpp"
#include "pixeltrack/physics/doublets.hpp"
#include "pixeltrack/physics/track_fit.hpp"
#include "pixeltrack/physics/vertexing.hpp"

using namespace pixeltrack;
using namespace pixeltrack::tests;
using Catch::Matchers::WithinRel;

TEST_CASE("odd events give the right hits") {
    for (const odd_event& event : odd_events()) {
        CAPTURE(event.name);
        const event_products made = reconstruct(detector(), event.raw);
        CHECK(made.active_module_count == event.module_count);
        CHECK(made.hits.size() == event.hit_count);
        CHECK(made.errors.size() == event.error_count);
        CHECK(made.tracks.empty());
        CHECK(made.vertices.empty());
    }
}

TEST_CASE("the readings of one pixel add up") {
    const fired_pixel pixel{400, 33, 77, bright};
    const hit once = reconstruct(detector(), event_of({pixel})).hits.at(0);
    const hit often = reconstruct(detector(), event_of(std::vector(500, pixel))).hits.at(0);
    CHECK(often.charge == 500 * once.charge);
    CHECK(often.local_x == once.local_x);
}

TEST_CASE("clusters touch by corners, and are numbered by their first words") {
    const event_products made = reconstruct(detector(), event_of({{400, 50, 50, bright},
                                                                  {400, 9, 9, dim},
                                                                  {400, 20, 20, bright},
                                                                  {400, 52, 50, bright},
                                                                  {400, 21, 21, bright},
                                                                  {400, 90, 9, bright}}));
    CHECK(made.hit_of_digi == std::vector{0, no_hit, 1, 2, 1, 3});
}

TEST_CASE("pixels in any order form the clusters that comparing every pair gives") {
    // Dense enough for many joins. All modules together use up the 16 bits of a label.
    std::mt19937 random(7);
    event_products made;
    std::vector<std::int32_t> wanted;
    std::int32_t cluster_count = 0;
    for (std::uint16_t module = 0; module < module_count; ++module) {
        std::vector<digi> pixels(100, {.module = module, .charge = 5000});
        for (digi& pixel : pixels) {
            pixel.row = module % 2 * (rows_per_module - 24) + random() % 24;
            pixel.column = module / 2 % 2 * (columns_per_module - 24) + random() % 24;
        }
        std::vector<std::int32_t> numbers(pixels.size(), no_hit);
        const auto spread = [&](const auto& self, std::size_t i) -> void {
            numbers[i] = cluster_count;
            for (std::size_t j = 0; j < pixels.size(); ++j) {
                if (numbers[j] == no_hit && std::abs(pixels[i].row - pixels[j].row) <= 1 &&
                    std::abs(pixels[i].column - pixels[j].column) <= 1) {
                    self(self, j);
                }
            }
        };
        for (std::size_t i = 0; i < pixels.size(); ++i) {
            if (numbers[i] != no_hit) continue;
            spread(spread, i);
            ++cluster_count;
        }
        made.digis.insert(made.digis.end(), pixels.begin(), pixels.end());
        wanted.insert(wanted.end(), numbers.begin(), numbers.end());
    }
    REQUIRE(cluster_count > 65'536);
    CHECK(std::ssize(cpu::find_clusters(made)) == cluster_count);
    CHECK((made.hit_of_digi == wanted));
}

TEST_CASE("the order of a FED's words changes nothing that is found") {
    const raw_event event = generated(20);
    const event_products ordered = reconstruct(detector(), event);
    const event_products shuffled = reconstruct(detector(), scattered(event, 3));
    CHECK(counts_of(shuffled) == counts_of(ordered));
    CHECK(count_good(shuffled.tracks) == count_good(ordered.tracks));
    CHECK(shuffled.vertices.at(0).z == ordered.vertices.at(0).z);
}

TEST_CASE("the bins of azimuth hide no doublet") {
    const std::vector<hit> hits = reconstruct(detector(), generated(10)).hits;
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_brute_force;
    for (const layer_pair& pair : layer_pairs()) {
        for (std::uint32_t i = 0; i < hits.size(); ++i) {
            if (layer_of(hits[i].module) != pair.inner) continue;
            for (std::uint32_t o = i; o < hits.size(); ++o) {
                if (layer_of(hits[o].module) != pair.outer) continue;
                if (is_doublet(pair, key_of(hits[i], i), key_of(hits[o], o)))
                    by_brute_force.emplace(i, o);
            }
        }
    }
    const std::vector<doublet> found = cpu::find_doublets(hits).doublets;
    CHECK(found.size() == by_brute_force.size());
    CHECK(found.size() > 1000);
    CHECK(std::all_of(found.begin(), found.end(), [&](doublet d) {
        return by_brute_force.contains({d.inner, d.outer});
    }));
}

TEST_CASE("a chain of six hits is kept whole, and fitted") {
    const staged_event staged = six_hit_chain();
    const event_products made = reconstruct(staged.setup, staged.raw);
    REQUIRE(count_good(made.tracks) == 1);
    for (const track& candidate : made.tracks) {
        if (candidate.quality != track_quality::good) continue;
        CHECK(candidate.hit_count == 6);
        CHECK(candidate.hits == std::array<std::uint32_t, 6>{0, 1, 2, 3, 4, 5});
        CHECK_THAT(pt_of(candidate.fit), WithinRel(200 * field_gev_per_cm, 1e-3F));
        CHECK_THAT(candidate.fit.cot_theta, WithinRel(2, 1e-4));
    }
}

TEST_CASE("tracks fitted side by side get the bits that each would get alone") {
    event_products made = reconstruct(detector(), generated(20));
    const auto is_fitted_triplet = [](const track& t) { return t.fitted && t.hit_count == 3; };
    const auto straight = std::ranges::find_if(made.tracks, is_fitted_triplet);
    REQUIRE(straight != made.tracks.end());
    straight->quality = track_quality::bad;
    for (int h = 0; h < 3; ++h) made.hits[straight->hits[h]].position.y = 0;

    cpu::fit_tracks(detector(), made.hits, made.tracks);
    CHECK(std::isnan(straight->fit.chi2));
    for (const track& each : made.tracks) {
        if (each.quality == track_quality::duplicate) continue;
        const track_fit alone =
            fit_track(each, made.hits.data(), detector().geometry.modules.data());
        REQUIRE(std::ranges::equal(std::as_bytes(std::span(&each.fit, 1)),
                                   std::as_bytes(std::span(&alone, 1))));
    }
}

TEST_CASE("tracks and vertices agree about who belongs to whom") {
    const event_products made = reconstruct(detector(), generated(50));
    std::vector<int> track_counts(made.vertices.size());
    for (const track& each : made.tracks) {
        REQUIRE((each.vertex != not_selected) == suits_vertexing(each));
        if (each.vertex >= 0) ++track_counts.at(each.vertex);
    }
    REQUIRE(made.vertices.size() > 10);
    for (std::size_t i = 0; i < made.vertices.size(); ++i) {
        CHECK(made.vertices[i].degrees_of_freedom == track_counts[i] - 1);
        if (i > 0) CHECK(made.vertices[i].sum_pt2 <= made.vertices[i - 1].sum_pt2);
    }
}

TEST_CASE("tracks with the same fit get the same vertices, in whatever order they are stored") {
    std::vector<track> tracks(3);
    for (std::uint32_t i = 0; i < 3; ++i) {
        tracks[i] = {.hits = {i, 10 + i, 20 + i, 30 + i},
                     .hit_count = 4,
                     .quality = track_quality::good,
                     .fit = {.charge_over_pt = 1, .zip = 2, .line_covariance = {0, 0, 1e-5F}}};
    }
    std::vector<track> reversed(tracks.rbegin(), tracks.rend());
    REQUIRE(cpu::find_vertices(tracks).size() == 3);
    cpu::find_vertices(reversed);
    for (int i = 0; i < 3; ++i) CHECK(tracks[i].vertex == reversed[2 - i].vertex);
}

TEST_CASE("a dense jet gives thousands of candidates, but no two good triplets share a hit") {
    const event_products made = reconstruct(detector(), dense_jet(9));
    CHECK(made.tracks.size() > 5000);
    std::set<std::uint32_t> used;
    for (const track& each : made.tracks) {
        if (each.quality == track_quality::good)
            used.insert(each.hits.begin(), each.hits.begin() + 3);
    }
    CHECK(used.size() == 3 * count_good(made.tracks));
    CHECK_FALSE(used.empty());
}

TEST_CASE("an absurd event is refused by its limit") {
    CHECK_THROWS_WITH(reconstruct(detector(), too_many_doublets()),
                      "it has more than 33554432 doublets");
}
