// The spectra have the usual shapes. Their constants are fitted to the counts of CMS's sample, as
// docs/generator.md shows.
#include "pixeltrack/generator/collisions.hpp"

namespace pixeltrack::generator {
namespace {

constexpr double widest_eta = 3.5;  // beyond this, a particle stays inside the beam pipe
constexpr double particles_per_collision = 38;
constexpr double soft_pt_scale_gev = 1.2;

// The hard collision is a pair of top quarks, which decay into six jets.
constexpr int jet_count = 6;
constexpr double jet_eta_deviation = 1.3;
constexpr double particles_per_jet = 10;
constexpr double jet_particle_pt_gev = 3.5;
constexpr double momentum_across_jet_gev = 0.4;
constexpr double hard_collision_activity = 2;  // its soft particles, against an average collision's

void add_vertex(event_truth& truth, const beam_spot& beam, random_source& random) {
    const vec3 offset{random.gaussian(beam.width_x), random.gaussian(beam.width_y),
                      random.gaussian(beam.length)};
    truth.vertices.push_back(widened(beam.position) + offset);
}

// To the vertex that was added last.
void add_particle(event_truth& truth, double pt_gev, double eta, double phi,
                  random_source& random) {
    truth.particles.push_back({.vertex = static_cast<int>(truth.vertices.size()) - 1,
                               .charge = random.chance(0.5) ? 1 : -1,
                               .pt_gev = pt_gev,
                               .eta = eta,
                               .phi = std::remainder(phi, 2 * std::numbers::pi)});
}

// Hagedorn's spectrum, pt / (1 + pt / scale)^7, is that of a ratio of two gamma variates.
double soft_pt_gev(random_source& random) {
    const double numerator = random.gamma(2);
    return soft_pt_scale_gev * numerator / random.gamma(5);
}

void add_soft_particles(event_truth& truth, double activity, random_source& random) {
    for (int left = random.poisson(activity * particles_per_collision); left > 0; --left) {
        const double pt_gev = soft_pt_gev(random);
        const double eta = random.uniform(-widest_eta, widest_eta);
        add_particle(truth, pt_gev, eta, random.azimuth(), random);
    }
}

// The faster a particle, the closer it keeps to the jet's axis.
void add_jet(event_truth& truth, random_source& random) {
    const double axis_eta = random.gaussian(jet_eta_deviation);
    const double axis_phi = random.azimuth();
    for (int left = random.poisson(particles_per_jet); left > 0; --left) {
        const double pt_gev = momentum_across_jet_gev + random.exponential(jet_particle_pt_gev);
        const double spread = momentum_across_jet_gev / pt_gev;
        const double eta = axis_eta + random.gaussian(spread);
        add_particle(truth, pt_gev, eta, axis_phi + random.gaussian(spread), random);
    }
}

}  // namespace

event_truth collide(const beam_spot& beam, double pileup, random_source& random) {
    event_truth truth;
    add_vertex(truth, beam, random);
    for (int jet = 0; jet < jet_count; ++jet) add_jet(truth, random);
    add_soft_particles(truth, hard_collision_activity, random);

    for (int left = random.poisson(pileup); left > 0; --left) {
        add_vertex(truth, beam, random);
        // Most collisions are glancing, and a few are very busy.
        add_soft_particles(truth, random.exponential(1), random);
    }
    return truth;
}

}  // namespace pixeltrack::generator
