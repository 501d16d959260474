#include "pixeltrack/generator/generator.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "pixeltrack/generator/collisions.hpp"
#include "pixeltrack/generator/nominal_detector.hpp"
#include "pixeltrack/generator/sensor.hpp"
#include "pixeltrack/generator/strays.hpp"

namespace pixeltrack::generator {
namespace {

// What one particle left in one sensor, kept until it is known which pixels fired.
struct deposit {
    int particle = 0;
    crossing path;
    pixel_charges charges;
};

std::optional<true_hit> hit_of(const deposit& source, const pixel_charges& fired) {
    std::optional<true_hit> hit;
    double most_electrons = 0;
    for (const auto& [pixel, electrons] : source.charges) {
        if (electrons <= most_electrons || !fired.contains(pixel)) continue;
        most_electrons = electrons;
        hit = {source.particle, pixel.module,  pixel.row,
               pixel.column,    source.path.x, source.path.y};
    }
    return hit;
}

}  // namespace

event_generator::event_generator()
    : detector_(nominal_conditions()), transport_(detector_.geometry), empty_event_(detector_) {}

generated_event event_generator::generate(const sample& series, std::uint32_t event_index) const {
    if (std::isnan(series.pileup) || series.pileup < 0 || series.pileup > highest_pileup) {
        throw std::invalid_argument(
            fmt::format("the pile-up is {}; choose 0 to {}", series.pileup, highest_pileup));
    }
    random_source random(series.seed, event_index);
    event_truth truth = collide(detector_.beam, series.pileup, random);

    // Charges add up before the threshold is applied, so close particles share a cluster.
    pixel_charges total;
    const auto ionise = [&](const crossing& path) {
        pixel_charges charges = collect_charge(detector_.geometry, path, random);
        for (const auto& [pixel, electrons] : charges) total[pixel] += electrons;
        return charges;
    };
    std::vector<deposit> deposits;
    const int particle_count = static_cast<int>(truth.particles.size());
    for (int index = 0; index < particle_count; ++index) {
        const true_particle& particle = truth.particles[index];
        const vec3& vertex = truth.vertices[particle.vertex];
        for (const crossing& path : transport_.follow(particle, vertex, random)) {
            deposits.push_back({index, path, ionise(path)});
        }
    }
    for (const crossing& path : stray_crossings(detector_.geometry, particle_count, random)) {
        ionise(path);
    }

    event_builder builder = empty_event_;
    pixel_charges fired;
    for (const auto& [pixel, electrons] : total) {
        if (const auto adc = read_adc(detector_.gains, pixel, electrons, random)) {
            builder.add_pixel({pixel.module, pixel.row, pixel.column, *adc});
            fired.emplace_hint(fired.end(), pixel, electrons);
        }
    }
    for (const deposit& source : deposits) {
        if (const auto hit = hit_of(source, fired)) truth.hits.push_back(*hit);
    }
    return {builder.build(event_index + 1), std::move(truth)};
}

}  // namespace pixeltrack::generator
