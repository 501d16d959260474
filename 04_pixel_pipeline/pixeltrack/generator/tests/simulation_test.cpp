// Each part of the simulation, against what can be worked out on paper.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <set>

#include "pixeltrack/generator/nominal_detector.hpp"
#include "pixeltrack/generator/sensor.hpp"
#include "pixeltrack/generator/survey/distribution.hpp"

using namespace pixeltrack;
using namespace pixeltrack::generator;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

TEST_CASE("the distributions have the right mean and deviation") {
    random_source random(1, 2);
    const auto check = [](auto draw, double mean, double deviation) {
        constexpr int count = 40'000;
        distribution values;
        for (int i = 0; i < count; ++i) values.add(draw());
        CHECK_THAT(values.mean(), WithinAbs(mean, 4 * deviation / std::sqrt(count)));
        CHECK_THAT(values.deviation(), WithinRel(deviation, 0.03));
    };
    check([&] { return random.uniform(2, 8); }, 5, std::sqrt(3));
    check([&] { return random.below(10); }, 4.5, std::sqrt(8.25));
    check([&] { return random.exponential(3); }, 3, 3);
    check([&] { return random.gamma(4); }, 4, 2);
    check([&] { return random.poisson(9); }, 9, 3);
    check([&] { return random.gaussian(2); }, 0, 2);
    check([&] { return random.deflect({0.6, 0, 0.8}, 0.01).y; }, 0, 0.01);
    CHECK(random.poisson(0) == 0);
}

TEST_CASE("a particle follows its helix through the barrel") {
    const detector_geometry geometry = nominal_geometry();
    const transport mover(geometry);
    random_source random(3, 0);
    const int charge = GENERATE(1, -1);

    // At this momentum the helix bends by 1.5 mm, and scattering by about 25 um.
    constexpr double pt_gev = 10;
    constexpr double radius_cm = pt_gev / field_gev_per_cm;
    average layer_count_seen;
    for (int i = 0; i < 500; ++i) {
        const true_particle particle{0, charge, pt_gev, random.uniform(-1, 1), random.azimuth()};
        const vec3 vertex{0, 0, random.uniform(-5, 5)};
        std::set<int> layers;
        for (const crossing& path : mover.follow(particle, vertex, random)) {
            const vec3 point = global_point(geometry.modules[path.module], path.x, path.y);
            const double half_turn = std::asin(transverse(point) / (2 * radius_cm));
            const double phi = particle.phi - charge * half_turn;
            const double z = vertex.z + 2 * radius_cm * half_turn * std::sinh(particle.eta);
            REQUIRE_THAT(point.y * std::cos(phi) - point.x * std::sin(phi), WithinAbs(0, 0.02));
            REQUIRE_THAT(point.z, WithinAbs(z, 0.03));
            layers.insert(layer_of(path.module));
        }
        layer_count_seen.add(layers.size());
    }
    // Along a ladder, 6.48 cm in every 6.7 are sensor. Sideways, ladders leave next to no gap.
    CHECK_THAT(layer_count_seen.mean(), WithinAbs(4 * 6.48 / 6.7, 0.08));
}

TEST_CASE("charge has a long tail, and drifts by the Lorentz shift") {
    const detector_geometry geometry = nominal_geometry();
    random_source random(4, 0);
    constexpr int module = 700;
    distribution totals;
    average displacements;
    for (int i = 0; i < 4000; ++i) {
        const crossing path{module, random.uniform(0.1, 0.7), random.uniform(-3, 3), {0, 0, 1}};
        double total = 0;
        double moment = 0;
        for (const auto& [pixel, electrons] : collect_charge(geometry, path, random)) {
            total += electrons;
            moment += electrons * (row_edge(pixel.row) + 0.5 - 81) * geometry.sensor.row_pitch;
        }
        totals.add(total);
        displacements.add(moment / total - path.x);
    }
    // Silicon gives about 80 electrons in each of these 285 um.
    CHECK_THAT(totals.median(), WithinRel(80 * 285, 0.1));
    CHECK(totals.quantile(0.99) - totals.median() > 5 * (totals.median() - totals.quantile(0.01)));
    const double correction_cm = geometry.modules[module].x.lorentz_shift;
    CHECK_THAT(displacements.mean(), WithinRel(-correction_cm, 0.03));
}

TEST_CASE("a grazing path is cut off at the sensor's edge") {
    const detector_geometry geometry = nominal_geometry();
    random_source random(5, 0);
    const pixel_charges charges = collect_charge(geometry, {0, 0.3, 3.2, {0, 1, 0}}, random);
    REQUIRE(charges.size() > 20);
    CHECK(charges.rbegin()->first.column == columns_per_module - 1);
}

TEST_CASE("a chip has a threshold, and saturates") {
    const gain_table gains = nominal_conditions().gains;
    random_source random(6, 0);
    const pixel_address pixel{GENERATE(0, 96, 1855), 415, 159};
    CHECK(read_adc(gains, pixel, 300, random) == std::nullopt);
    CHECK(read_adc(gains, pixel, 100'000, random) == 255);
    const int adc = read_adc(gains, pixel, 15'000, random).value_or(0);
    CHECK(adc > 90);
    CHECK(adc < 140);
}
