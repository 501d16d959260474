#include "acts/events.hpp"

#include <stdexcept>
#include <string>

#include "acts/propagation/helix.hpp"
#include "pixeltrack/generator/random.hpp"

namespace acts {
namespace {

using pixeltrack::generator::random_source;

// Further from its layer than this, a point's partners may lie outside the bins that are searched.
constexpr double max_offset_mm = 1;

bool is_on_its_layer(const space_point& point) {
    return point.layer < layer_count && fabs(point.z) <= half_length_mm &&
           fabs(hypot(point.x, point.y) - layer_radius(point.layer)) <= max_offset_mm;
}

vector3<double> direction_of(double phi, double theta) {
    return {sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta)};
}

free_track<double> random_particle(double least_pt, random_source& random) {
    const double pt = least_pt * pow(10 / least_pt, random.uniform());
    const double theta = 2 * atan(exp(-random.uniform(-1, 1)));
    const double phi = random.azimuth();
    const double z = clamped(random.gaussian(35), -60.0, 60.0);
    return {{0, 0, z}, direction_of(phi, theta), (random.chance(0.5) ? 1 : -1) * sin(theta) / pt};
}

// Appends a particle's points, and returns the truth about it.
true_track follow(free_track<double> particle, const generator_settings& settings,
                  random_source& random, std::vector<space_point>& points) {
    const int lost_layer = random.chance(settings.lost_hit_fraction) ? 2 + random.below(2) : -1;
    true_track truth{};
    for (int layer = 0; layer < layer_count; ++layer) {
        const double rho = layer_radius(layer);
        const helix path(particle);
        particle = path.at(path.path_to_radius(rho));
        const auto& [position, direction, q_over_p] = particle;
        const parameters x{rho * atan2(position[1], position[0]), position[2],
                           atan2(direction[1], direction[0]), acos(direction[2]), q_over_p};
        (layer == 0 ? truth.innermost : truth.outermost) = x;

        const double angle = (x[par::arc] + random.gaussian(arc_error_mm)) / rho;
        const double z = x[par::z] + random.gaussian(z_error_mm);
        truth.hits.on[layer] = layer == lost_layer ? none : points.size();
        if (layer != lost_layer)
            points.push_back({float(rho * cos(angle)), float(rho * sin(angle)), float(z),
                              static_cast<index_t>(layer)});

        const double kick = scattering_angle(x, layer, settings.material);
        const double phi = x[par::phi] + random.gaussian(kick / sin(x[par::theta]));
        particle.direction = direction_of(phi, x[par::theta] + random.gaussian(kick));
    }
    return truth;
}

}  // namespace

void event_batch::add_event(std::span<const space_point> added) {
    if (event_count() == max_events || added.size() > max_points - points_.size()) {
        throw std::invalid_argument("a batch holds at most " + std::to_string(max_events) +
                                    " events and " + std::to_string(max_points) +
                                    " points. Use more batches, or smaller events.");
    }
    index_t middles = 0;
    for (std::size_t i = 0; i < added.size(); ++i) {
        if (!is_on_its_layer(added[i])) {
            throw std::invalid_argument(
                "point " + std::to_string(i) + " of event " + std::to_string(event_count()) +
                " is not on layer " + std::to_string(added[i].layer) +
                ". Layers 0 to 3 have radii of 30, 70, 110 and 160 mm, and end at |z| = 270 mm.");
        }
        middles += added[i].layer == middle_layer;
    }
    points_.insert(points_.end(), added.begin(), added.end());
    starts_.push_back(points_.size());
    middle_count_ += middles;
    if (middles > most_middles_) most_middles_ = middles;
}

std::vector<free_track<double>> generate_particles(const generator_settings& settings) {
    random_source random(settings.seed, 0);
    std::vector<free_track<double>> particles(settings.events * settings.tracks);
    for (free_track<double>& each : particles) each = random_particle(settings.least_pt, random);
    return particles;
}

generated_batch generate_events(const generator_settings& settings) {
    random_source random(settings.seed, 1);
    generated_batch made;
    for (std::size_t event = 0; event < settings.events; ++event) {
        std::vector<space_point> in_order;
        for (std::size_t i = 0; i < settings.tracks; ++i) {
            made.truth.push_back(
                follow(random_particle(settings.least_pt, random), settings, random, in_order));
        }

        // A detector does not hand over its points track by track.
        std::vector<index_t> places(in_order.size());
        for (index_t i = 0; i < places.size(); ++i) {
            places[i] = i;
            std::swap(places[i], places[random.below(i + 1)]);
        }
        std::vector<space_point> shuffled(in_order.size());
        for (index_t i = 0; i < places.size(); ++i) shuffled[places[i]] = in_order[i];
        for (true_track& track : std::span(made.truth).last(settings.tracks)) {
            for (index_t& hit : track.hits.on)
                if (hit != none) hit = made.batch.points().size() + places[hit];
        }
        made.batch.add_event(shuffled);
    }
    return made;
}

}  // namespace acts
