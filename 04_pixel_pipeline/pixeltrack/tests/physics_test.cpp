// The physics functions, one at a time. The worked examples' outputs are the CMS benchmark's.

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <numbers>

#include "pixeltrack/app/validation.hpp"
#include "pixeltrack/physics/calibration.hpp"
#include "pixeltrack/physics/framing.hpp"
#include "pixeltrack/physics/hit_position.hpp"
#include "pixeltrack/physics/ntuplets.hpp"
#include "pixeltrack/physics/quality.hpp"
#include "pixeltrack/physics/unpacking.hpp"
#include "pixeltrack/physics/vertexing.hpp"

using namespace pixeltrack;
using Catch::Matchers::WithinAbs;

namespace {

measurement measured_at(float x, float y, float z) {
    return {{x, y}, z, {{{0.002 * 0.002, 0, 0}, {0, 0.002 * 0.002, 0}, {0, 0, 0.003 * 0.003}}}};
}

track with_hits(std::vector<std::uint32_t> hits, float tip = 0) {
    track made;
    std::copy(hits.begin(), hits.end(), made.hits.begin());
    made.hit_count = hits.size();
    made.fit.tip = tip;
    return made;
}

// On a circle through the origin. A positive radius turns clockwise.
hit on_circle(float radius, float r) {
    const float turn = std::asin(r / (2 * radius));
    return {.position = {r * std::cos(turn), -r * std::sin(turn), 0}, .r = r, .module = 0};
}

struct axis_estimate : axis_outline {
    float position;
};

template <class axis>
axis_estimate estimate_axis(const cluster_extent& extent, const axis_response& response,
                            const axis_incidence& incidence) {
    const axis_outline outline = outline_of<axis>(extent, response, incidence);
    return {outline, position_in(extent, outline)};
}

std::vector<vertex> vertices_of(const std::vector<float>& zs, float error) {
    std::vector<beam_crossing> crossings(zs.size());
    for (std::size_t i = 0; i < zs.size(); ++i)
        crossings[i] = {zs[i], error * error, 1 / (error * error), 1, 0, 0};
    std::vector<tree_part> parts(zs.size());
    std::vector<vertex> found;
    fit_tree({crossings, parts.data()}, [&](vertex value, tree_part) { found.push_back(value); });
    return found;
}

}  // namespace

TEST_CASE("headers and trailers are stepped over") {
    using words = std::vector<std::uint32_t>;
    const auto data_of = [](const words& payload) {
        const auto data = data_words(payload);
        return words(data.begin(), data.end());
    };
    constexpr std::uint32_t header = 0x5000'0000;
    constexpr std::uint32_t trailer = 0xA000'0000;
    CHECK(data_of({0, header, 1, 2, 0, trailer}) == words{1, 2});
    CHECK(data_of({8, header, 0, header, 1, 2, 0, trailer, 8, trailer}) == words{1, 2});
    CHECK(data_of({8, 0, 1, 2, 8, 0}) == words{1, 2});      // "another follows", but no marker
    CHECK(data_of({0, header, 1, 2, 4, trailer}).empty());  // failed checksum
    CHECK(data_of({}).empty());
    CHECK(data_of({8, header}).empty());
    CHECK(data_of({8, header, 8, header, 8, header}).empty());
}

TEST_CASE("a word is a pixel, an error, or nothing") {
    std::vector<cabling_slot> cabling(cabling_slot_count);
    constexpr std::uint32_t disk_id = 0x1400'0000;
    cabling[cabling_slot_of(1200, 3, 1)] = {disk_id, 1500, 9, false, false};
    const auto decoded = [&](std::uint32_t link, std::uint32_t chip, std::uint32_t rest) {
        return decode(link << 26 | chip << 21 | rest, 1200, cabling.data());
    };

    const digi pixel = decoded(3, 1, 4 << 16 | 21 << 8 | 99).pixel;
    CHECK(pixel.module == 1500);
    CHECK(pixel.row == 159 - 70);
    CHECK(int{pixel.column} == 52 + 9);
    CHECK(pixel.adc == 99);

    CHECK(decoded(3, 1, 26 << 16 | 21 << 8).error == error_type::address_out_of_range);
    CHECK(decoded(3, 1, 1 << 8).error == error_type::address_out_of_range);
    CHECK(decoded(3, 1, 162 << 8).error == error_type::address_out_of_range);
    CHECK(decoded(3, 30, 1 << 8).error == error_type::overflow);
    CHECK(decoded(3, 31, 0).detector_id == disk_id);
    CHECK(decoded(3, 26, 0).detector_id == no_detector_id);
    CHECK(decoded(40, 29, 0b011).detector_id == disk_id);  // a time-out on link 1 + 2
    CHECK(decoded(63, 31, 0).detector_id == no_detector_id);

    const decoded_word unconnected = decoded(4, 1, 21 << 8);
    CHECK(unconnected.pixel.module == no_module);
    CHECK(unconnected.error == error_type::none);
    // The one address that lies past the end of the table.
    CHECK(decode(48U << 26 | 8 << 21 | 21 << 8, 1349, cabling.data()).pixel.module == no_module);
}

TEST_CASE("calibration") {
    const std::vector<gain_range> ranges(module_count, {0, 0});
    const auto calibrated = [&](std::uint16_t module, std::uint8_t adc, gain_cell cell) {
        const gain_encoding encoding{0, 255, 0, 10, 1, 0.5F, 160, 253, 255, 254};
        return calibrate({.module = module, .adc = adc}, {encoding, ranges.data(), &cell});
    };
    CHECK(calibrated(95, 110, {6, 10}).charge == 300 * 50 - 670);
    CHECK(calibrated(96, 110, {6, 10}).charge == 300 * 47 - 60);
    CHECK(calibrated(96, 5, {6, 10}).charge == 100);
    CHECK(calibrated(96, 210, {20, 10}).charge == 2000 * 47 - 60 - 65536);
    CHECK_FALSE(calibrated(96, 110, {6, 254}).usable());
    CHECK_FALSE(calibrated(96, 110, {6, 255}).usable());
}

TEST_CASE("a hit's local position: the worked example") {
    const auto x = estimate_axis<row_axis>({80, 81, 10'000, 30'000}, {0.005F, 0.01F, 1, 2, 3},
                                           {0.01F, 0.0285F, -0.4F, -3});
    CHECK_THAT(x.position, WithinAbs(0.026491, 1e-6));
    CHECK(x.size == 20);
    const auto y = estimate_axis<column_axis>({102, 104, 15'000, 5000}, {0, 0, 1, 2, 3},
                                              {0.015F, 0.0285F, -3, -3});
    CHECK_THAT(y.position, WithinAbs(-1.640625, 1e-6));
    CHECK(y.size == 36);
}

TEST_CASE("a hit's error follows its cluster's extent") {
    const auto estimate = [](std::int16_t first, std::int16_t last) {
        return estimate_axis<row_axis>({first, last, 1, 1}, {0, 0, 1, 2, 3}, {1, 1, 1, 1});
    };
    CHECK(estimate(5, 6).error == 1);
    CHECK(estimate(5, 5).error == 2);
    CHECK(estimate(79, 79).error == 3);
    CHECK(estimate(0, 1).error == row_axis::edge_error);
    CHECK(estimate(0, 159).size == -1023);
}

TEST_CASE("the integer azimuth") {
    CHECK(integer_azimuth(-2.1F, 2.0F) == 24830);
    for (int exact = -32768; exact < 32768; exact += 37) {
        const double phi = exact * std::numbers::pi / 32768;
        const std::int16_t miss = integer_azimuth(std::cos(phi), std::sin(phi)) - exact;
        REQUIRE(std::abs(miss) <= 2);
    }
}

TEST_CASE("the portable functions agree with the library's") {
    for (int step = -1000; step <= 1000; ++step) {
        const double y = std::sin(step * 0.00314) * 3;
        const double x = std::cos(step * 0.00314) * 3;
        REQUIRE_THAT(portable_atan2(y, x), WithinAbs(std::atan2(y, x), 1e-15));
        const double value = std::exp(step * 0.0123);
        REQUIRE_THAT(portable_log(value), WithinAbs(std::log(value), 4e-15));
    }
}

TEST_CASE("only a positive particle can be too slow to link") {
    const auto links = [](float radius) {
        return on_circle_from_beam(on_circle(radius, 3), on_circle(radius, 7),
                                   on_circle(radius, 11));
    };
    CHECK(links(40));
    CHECK(links(-40));
    CHECK_FALSE(links(25));
    CHECK(links(-25));
    CHECK_FALSE(links(INFINITY));  // exactly straight
}

TEST_CASE("the fit of four hits: the worked example") {
    track candidate = with_hits({0, 1, 2, 3});
    const track_fit fit = candidate.fit =
        fit_helix<4>({measured_at(2.5, 1.5, 2.4), measured_at(5.9, 3.38, 4.2),
                      measured_at(9.58, 5.19, 6.12), measured_at(14.25, 7.29, 8.43)});
    CHECK_THAT(fit.phi, WithinAbs(0.548746, 1e-6));
    CHECK_THAT(fit.tip, WithinAbs(-0.017340, 1e-6));
    CHECK_THAT(fit.charge_over_pt, WithinAbs(0.830407, 1e-6));
    CHECK_THAT(fit.cot_theta, WithinAbs(0.464536, 1e-6));
    CHECK_THAT(fit.zip, WithinAbs(1.046650, 1e-6));
    CHECK_THAT(std::sqrt(fit.line_covariance[2]), WithinAbs(0.005779, 1e-6));
    CHECK_THAT(fit.chi2, WithinAbs(33.132, 1e-3));
    CHECK_FALSE(passes_quality_cuts(candidate));
}

TEST_CASE("the fit of three hits: the worked example") {
    track candidate = with_hits({0, 1, 2});
    const track_fit fit = candidate.fit =
        fit_helix<3>({measured_at(-2.1, 2.0, 10.5), measured_at(-5.0, 4.6, 26.0),
                      measured_at(-6.17, 5.6, 32.1)});
    CHECK_THAT(fit.phi, WithinAbs(2.368420, 1e-6));
    CHECK_THAT(fit.tip, WithinAbs(0.001402, 1e-6));
    CHECK_THAT(fit.charge_over_pt, WithinAbs(-0.763089, 1e-6));
    CHECK_THAT(fit.cot_theta, WithinAbs(3.977436, 1e-6));
    CHECK_THAT(fit.zip, WithinAbs(-1.033253, 1e-6));
    CHECK_THAT(std::sqrt(fit.line_covariance[2]), WithinAbs(0.027076, 1e-6));
    CHECK_THAT(fit.chi2, WithinAbs(1.473, 1e-3));
    CHECK(passes_quality_cuts(candidate));
}

TEST_CASE("hits on a straight line give a bad track") {
    track candidate = with_hits({0, 1, 2});
    candidate.fit =
        fit_helix<3>({measured_at(3, 0, 1), measured_at(7, 0, 2), measured_at(11, 0, 3)});
    CHECK_FALSE(passes_quality_cuts(candidate));
}

TEST_CASE("the duplicate rules") {
    const track near = with_hits({1, 2, 3}, 0.01F);
    const track far = with_hits({1, 2, 4}, -0.02F);
    const track far_apart = with_hits({1, 5, 6}, 0.02F);
    const track quadruplet = with_hits({1, 7, 8, 9}, 0.1F);
    CHECK(shared_doublet_rule::loses(far, near));
    CHECK_FALSE(shared_doublet_rule::loses(near, far));
    CHECK_FALSE(shared_doublet_rule::loses(near, near));
    CHECK_FALSE(shared_doublet_rule::loses(far_apart, near));
    CHECK(shared_hit_rule::loses(far_apart, near));
    CHECK(shared_hit_rule::loses(near, quadruplet));
    CHECK_FALSE(shared_hit_rule::loses(quadruplet, with_hits({1, 2, 3, 4}, 0)));

    // Of two with the same fit, exactly one stays.
    const track a = with_hits({1, 2, 3, 4, 5}, 0.01F);
    const track b = with_hits({1, 2, 3, 4, 6}, 0.01F);
    CHECK(shared_doublet_rule::loses(a, b) != shared_doublet_rule::loses(b, a));
}

TEST_CASE("a tree of two collisions is split, and one of one is not") {
    const auto two = vertices_of({0.99F, 1, 1.01F, 1.07F, 1.08F, 1.09F}, 0.01F);
    REQUIRE(two.size() == 2);
    CHECK_THAT(two[0].z, WithinAbs(1, 1e-6));
    CHECK_THAT(two[1].z, WithinAbs(1.08, 1e-6));
    CHECK(two[1].degrees_of_freedom == 2);
    CHECK(vertices_of({0.99F, 1, 1.01F, 1.01F, 1.02F, 1.03F}, 0.01F).size() == 1);
}

TEST_CASE("a vertex that loses all its tracks is still counted") {
    const auto found = vertices_of({0, 0, 0.06F, 0.06F}, 0.001F);
    REQUIRE(found.size() == 1);
    CHECK(std::isnan(found[0].z));
    CHECK(found[0].degrees_of_freedom == -1);
    CHECK(found[0].sum_pt2 == 0);
}

TEST_CASE("validation allows the CMS benchmark's slack and no more") {
    const expected_counts expected{10, 20, 30, 1000, 5};
    CHECK(count_mismatch({10, 20, 30, 1011, 4}, expected).empty());
    CHECK(count_mismatch({10, 20, 30, 988, 5}, expected) == "988 tracks, expected 1000 +/- 11");
    CHECK(count_mismatch({11, 20, 30, 1000, 7}, expected) ==
          "11 modules, expected 10; 7 vertices, expected 5 +/- 1");
    CHECK(count_mismatch({}, {}).empty());
    CHECK_FALSE(count_mismatch({.tracks = 1}, {}).empty());
}
