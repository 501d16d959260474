// Fits a helix to a track's hits: a circle seen along the beam, and a line seen from the side.
// Each is a broken-line correction to the rough helix, in one pass and in double precision.
#pragma once

#include "pixeltrack/data/products.hpp"
#include "pixeltrack/physics/broken_line.hpp"
#include "pixeltrack/physics/rough_helix.hpp"

// g++ vectorises a loop over tracks only if the loops inside it are unrolled. nvcc needs no asking.
#ifdef __CUDACC__
#define UNROLL_ON_CPU
#else
#define UNROLL_ON_CPU _Pragma("GCC unroll 4")
#endif

namespace pixeltrack {

// The default solver. It is a template parameter so that the exercise `fit` can supply its own.
struct usual_solver {
    template <int unknowns, std::size_t n>
    HOST_DEVICE static broken_line<unknowns> solve(const std::array<broken_line_point, n>& points) {
        return fit_broken_line<unknowns>(points);
    }
};

// The two least-squares problems: the hits' residuals from the rough helix, and their weights.
template <std::size_t n>
struct fit_problem {
    rough_helix helix;
    std::array<planar, n> outward;  // unit vectors from the circle's centre
    std::array<broken_line_point, n> circle;
    std::array<broken_line_point, n> line;
    double first_scattering;  // stands for the material before the first hit
};

template <std::size_t n>
HOST_DEVICE fit_problem<n> set_up_fit(const std::array<measurement, n>& hits) {
    fit_problem<n> problem{};
    const rough_helix helix = problem.helix = helix_through(hits);
    const double t = helix.slope;
    const double shrink = 1 / sqrt(helix.stretch2());

    UNROLL_ON_CPU
    for (std::size_t i = 0; i < n; ++i) {
        const planar from_centre = hits[i].position - helix.centre;
        const double distance = sqrt(dot(from_centre, from_centre));
        const planar out = problem.outward[i] = from_centre * (1 / distance);
        const double arc = helix.arc_to(hits[i].position);
        problem.circle[i] = {arc, distance - helix.radius,
                             1 / hits[i].variance_along(out.x, out.y, 0), 0};
        // The line is fitted in a frame turned to lie along the rough helix.
        // Quirk: the transverse part of the direction lacks a factor of the charge, which changes
        // the weights of a negative particle's disk hits.
        problem.line[i] = {
            shrink * (arc + t * hits[i].z), shrink * (hits[i].z - t * arc),
            1 / hits[i].variance_along(-shrink * t * out.y, shrink * t * out.x, shrink), 0};
    }

    double before = helix.scattering_variance(problem.line[1].path - problem.line[0].path);
    problem.first_scattering = before;
    UNROLL_ON_CPU
    for (std::size_t i = 1; i + 1 < n; ++i) {
        const double after =
            helix.scattering_variance(problem.line[i + 1].path - problem.line[i].path);
        problem.line[i].kink_variance = before + after;
        problem.circle[i].kink_variance = helix.stretch2() * (before + after);
        before = after;
    }
    return problem;
}

// Fills in cot_theta, zip and their covariance, and returns the chi-squared.
template <std::size_t n, class solver = usual_solver>
HOST_DEVICE double fit_line(const fit_problem<n>& problem, track_fit& result) {
    const broken_line<n> line = solver::template solve<n>(problem.line);

    // The first segment is the one that points back to the collision.
    const double start = problem.line[0].path;
    const double step = problem.line[1].path - start;
    const double tilt = (line.values[1] - line.values[0]) / step;
    const double intercept = line.values[0] - tilt * start;
    matrix<2> covariance = propagate(matrix<2, n>{{{-1 / step, 1 / step}, {1}}}, line.covariance);
    covariance(0, 0) += problem.first_scattering;
    covariance = propagate(matrix<2>{{{1, 0}, {-start, 1}}}, covariance);

    // Turn back from the rough helix's frame.
    const double t = problem.helix.slope;
    const double shrink = 1 / sqrt(problem.helix.stretch2());
    const double scale = 1 / (shrink * (1 - tilt * t));
    covariance =
        propagate(matrix<2>{{{scale * scale, 0}, {intercept * t * shrink * scale * scale, scale}}},
                  covariance);

    result.cot_theta = shrink * (t + tilt) * scale;
    result.zip = intercept * scale;
    result.line_covariance[0] = covariance(0, 0);
    result.line_covariance[1] = covariance(0, 1);
    result.line_covariance[2] = covariance(1, 1);
    return line.chi2;
}

// A circle by its direction and distance at the point nearest the origin, and its curvature.
struct circle_parameters {
    planar heading;  // a unit vector; the covariance is that of its angle
    double impact;
    double curvature;
    matrix<3> covariance;
};

// Describes the same circle from a new origin, seen from which the old one is at `shift`.
// The formulas and their letters are Karimäki's (NIM A 305, 187).
HOST_DEVICE inline circle_parameters move_origin(const circle_parameters& circle, planar shift) {
    const double k = circle.curvature;
    const planar heading = circle.heading;
    const double along = dot(shift, heading);
    const double across = cross(shift, heading) + circle.impact;
    const double u = 1 + k * circle.impact;
    const double distance2 = along * along + across * across;
    const double a = 2 * across + k * distance2;
    const double root = sqrt(1 + k * a);
    const planar new_heading{u * heading.x - k * shift.y, u * heading.y + k * shift.x};

    const double v = 1 + k * across;
    const double xi = 1 / dot(new_heading, new_heading);
    const double lambda = a / (2 * root * (1 + root) * (1 + root));
    const double mu = 1 / (root * (1 + root)) + k * lambda;
    const matrix<3> jacobian{{{xi * u * v, -xi * k * k * along, xi * along},
                              {2 * mu * u * along, 2 * mu * v, mu * distance2 - lambda * a},
                              {0, 0, 1}}};
    return {new_heading * sqrt(xi), a / (1 + root), k, propagate(jacobian, circle.covariance)};
}

// Fills in phi, tip, charge_over_pt and their covariance, and returns the chi-squared.
template <std::size_t n, class solver = usual_solver>
HOST_DEVICE double fit_circle(const fit_problem<n>& problem, const std::array<measurement, n>& hits,
                              track_fit& result) {
    const broken_line<n + 1> fit = solver::template solve<n + 1>(problem.circle);
    const rough_helix& helix = problem.helix;
    const auto corrected = [&](int i) {
        return hits[i].position + problem.outward[i] * (fit.values[i] - problem.circle[i].residual);
    };

    // Start with the origin midway between the first two hits, where the track runs along the
    // chord.
    const planar chord = corrected(1) - corrected(0);
    const double chord2 = dot(chord, chord);
    const double sagitta = helix.radius - sqrt(helix.radius * helix.radius - chord2 / 4);
    // Quirks: the derivative of phi by the first offset has the wrong sign, and those of the
    // impact are left at zero. They shape this covariance only, which no cut and no vertex uses.
    matrix<3, n + 1> jacobian;
    jacobian(0, 0) = cross(chord, problem.outward[0]) / chord2;
    jacobian(0, 1) = cross(chord, problem.outward[1]) / chord2;
    jacobian(2, n) = helix.charge;
    circle_parameters circle{chord * (1 / sqrt(chord2)), -helix.charge * sagitta,
                             helix.charge * (1 / helix.radius + fit.values[n]),
                             propagate(jacobian, fit.covariance)};

    // Move to the first hit, allow for the scattering there, and move on to the beam.
    circle = move_origin(circle, chord * 0.5);
    circle.covariance(0, 0) += helix.stretch2() * problem.first_scattering;
    circle = move_origin(circle, corrected(0));

    const double per_field = 1.0 / field_gev_per_cm;
    result.phi = portable_atan2(circle.heading.y, circle.heading.x);
    result.tip = circle.impact;
    result.charge_over_pt = circle.curvature * per_field;
    result.circle_covariance[0] = circle.covariance(0, 0);
    result.circle_covariance[1] = circle.covariance(0, 1);
    result.circle_covariance[2] = circle.covariance(0, 2) * per_field;
    result.circle_covariance[3] = circle.covariance(1, 1);
    result.circle_covariance[4] = circle.covariance(1, 2) * per_field;
    result.circle_covariance[5] = circle.covariance(2, 2) * per_field * per_field;
    return fit.chi2;
}

template <std::size_t n, class solver = usual_solver>
HOST_DEVICE track_fit fit_helix(const std::array<measurement, n>& hits) {
    const fit_problem<n> problem = set_up_fit(hits);
    track_fit result;
    const double chi2 =
        fit_line<n, solver>(problem, result) + fit_circle<n, solver>(problem, hits, result);
    result.chi2 = chi2 / (2 * n - 5);  // two measurements a hit, five parameters

    // Hits on a straight line give NaN. Machines disagree about the bits of a NaN that they
    // compute.
    const bool failed = std::isnan(result.chi2 + result.phi + result.tip + result.zip);
    return failed ? track_fit{NAN, NAN, NAN, NAN, NAN, NAN} : result;
}

HOST_DEVICE inline measurement measurement_of(const hit& source, const module_geometry& module) {
    const vector3& u = module.x_axis;
    const vector3& v = module.y_axis;
    const matrix<3, 2> to_global{{{u.x, v.x}, {u.y, v.y}, {u.z, v.z}}};
    const matrix<2> local{
        {{source.x_error * source.x_error, 0}, {0, source.y_error * source.y_error}}};
    return {{source.position.x, source.position.y}, source.position.z, propagate(to_global, local)};
}

template <std::size_t n, class solver = usual_solver>
HOST_DEVICE track_fit fit_first_hits(const track& candidate, const hit* hits,
                                     const module_geometry* modules) {
    std::array<measurement, n> measurements;
    for (std::size_t i = 0; i < n; ++i) {
        const hit& source = hits[candidate.hits[i]];
        measurements[i] = measurement_of(source, modules[source.module]);
    }
    return fit_helix<n, solver>(measurements);
}

// `hits` are those of the track's event. Quirk: hits after the fourth are left out of the fit.
template <class solver = usual_solver>
HOST_DEVICE track_fit fit_track(const track& candidate, const hit* hits,
                                const module_geometry* modules) {
    return candidate.hit_count == 3 ? fit_first_hits<3, solver>(candidate, hits, modules)
                                    : fit_first_hits<4, solver>(candidate, hits, modules);
}

HOST_DEVICE inline float pt_of(const track_fit& fit) {
    return 1 / fabsf(fit.charge_over_pt);
}

HOST_DEVICE inline float eta_of(const track_fit& fit) {
    return asinhf(fit.cot_theta);
}

}  // namespace pixeltrack
