#include "pixeltrack/generator/survey/performance.hpp"

#include <bitset>
#include <map>
#include <numbers>
#include <optional>
#include <set>

#include "pixeltrack/generator/sensor.hpp"

namespace pixeltrack::generator {
namespace {

// For each reconstructed hit, the true hits that its cluster holds.
using hit_sources = std::vector<std::vector<true_hit>>;

hit_sources find_sources(const event_truth& truth, const event_products& event) {
    std::map<pixel_address, int> hit_at;
    for (std::size_t i = 0; i < event.digis.size(); ++i) {
        if (event.hit_of_digi[i] == no_hit) continue;
        const digi& pixel = event.digis[i];
        hit_at[{pixel.module, pixel.column, pixel.row}] = event.hit_of_digi[i];
    }
    hit_sources sources(event.hits.size());
    for (const true_hit& source : truth.hits) {
        const auto found = hit_at.find({source.module, source.column, source.row});
        if (found != hit_at.end()) sources[found->second].push_back(source);
    }
    return sources;
}

using ballot = std::map<int, int>;  // votes by candidate

std::optional<int> winner(const ballot& votes, int votes_needed) {
    const auto best = std::ranges::max_element(votes, {}, &ballot::value_type::second);
    if (best == votes.end() || best->second < votes_needed) return std::nullopt;
    return best->first;
}

std::optional<int> matching_particle(const track& candidate, const hit_sources& sources) {
    ballot votes;
    for (int i = 0; i < candidate.hit_count; ++i) {
        for (const true_hit& source : sources[candidate.hits[i]]) ++votes[source.particle];
    }
    return winner(votes, (3 * candidate.hit_count + 3) / 4);
}

// A vertex is so near the beam that the helix is a straight line between the two.
void add_pulls(performance& tally, const track_fit& fit, const true_particle& particle,
               const vec3& start) {
    const double cot_theta = std::sinh(particle.eta);
    const double tip = start.x * std::sin(particle.phi) - start.y * std::cos(particle.phi);
    const double past_beam_cm = start.x * std::cos(particle.phi) + start.y * std::sin(particle.phi);
    tally.phi.add(std::remainder(fit.phi - particle.phi, 2 * std::numbers::pi),
                  fit.circle_covariance[0]);
    tally.tip.add(fit.tip - tip, fit.circle_covariance[3]);
    tally.charge_over_pt.add(fit.charge_over_pt - particle.charge / particle.pt_gev,
                             fit.circle_covariance[5]);
    tally.cot_theta.add(fit.cot_theta - cot_theta, fit.line_covariance[0]);
    tally.zip.add(fit.zip - (start.z - cot_theta * past_beam_cm), fit.line_covariance[2]);
}

void add_hits(performance& tally, const std::vector<hit>& hits, const hit_sources& sources) {
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (sources[i].size() != 1) continue;
        tally.hit_x.add(hits[i].local_x - sources[i][0].local_x, hits[i].x_error * hits[i].x_error);
        tally.hit_y.add(hits[i].local_y - sources[i][0].local_y, hits[i].y_error * hits[i].y_error);
    }
}

void add_efficiency(performance& tally, const beam_spot& beam, const event_truth& truth,
                    const std::set<int>& found) {
    std::vector<std::bitset<layer_count>> layers(truth.particles.size());
    for (const true_hit& source : truth.hits) layers[source.particle].set(layer_of(source.module));

    for (int index = 0; index < std::ssize(truth.particles); ++index) {
        const true_particle& particle = truth.particles[index];
        const double z = truth.vertices[particle.vertex].z - beam.position.z;
        if (layers[index].count() < 3 || std::abs(particle.eta) > performance::widest_eta ||
            std::abs(z) > performance::farthest_z_cm ||
            particle.pt_gev < performance::slow_pt_gev) {
            continue;
        }
        const bool fast = particle.pt_gev >= performance::fast_pt_gev;
        (fast ? tally.fast_efficiency : tally.slow_efficiency).add(found.contains(index));
    }
}

}  // namespace

void performance::add(const beam_spot& beam, const event_truth& truth,
                      const event_products& event) {
    const auto from_beam = [&](int collision) {
        return truth.vertices[collision] - widened(beam.position);
    };
    const hit_sources sources = find_sources(truth, event);
    add_hits(*this, event.hits, sources);

    std::set<int> found;
    std::vector<ballot> collisions_of_vertex(event.vertices.size());
    for (const track& candidate : event.tracks) {
        if (candidate.quality != track_quality::good) continue;
        const std::optional<int> match = matching_particle(candidate, sources);
        (candidate.hit_count == 3 ? triplet_fakes : longer_fakes).add(!match);
        duplicates.add(match && !found.insert(*match).second);
        if (!match) continue;
        const true_particle& particle = truth.particles[*match];
        add_pulls(*this, candidate.fit, particle, from_beam(particle.vertex));
        if (candidate.vertex >= 0) ++collisions_of_vertex[candidate.vertex][particle.vertex];
    }
    add_efficiency(*this, beam, truth, found);

    for (std::size_t i = 0; i < event.vertices.size(); ++i) {
        const vertex& fitted = event.vertices[i];
        const int track_count = fitted.degrees_of_freedom + 1;
        const std::optional<int> match = winner(collisions_of_vertex[i], track_count / 2 + 1);
        matched_vertices.add(match.has_value());
        if (match) vertex_z.add(fitted.z - from_beam(*match).z, 1 / fitted.weight);
    }
}

}  // namespace pixeltrack::generator
