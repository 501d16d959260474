#include "acts/tests/judges.hpp"

#include "acts/propagation/helix.hpp"

namespace acts::judges {
namespace {

using hit_vector = algebra::vector<double, 2 * layer_count>;

// By how many standard deviations a helix misses each coordinate of each hit.
hit_vector misses(const parameters& x, const space_point* points, const track_hits& hits) {
    const helix path(free_track_of(x, 0));
    hit_vector result;
    for (int layer = 0; layer < layer_count; ++layer) {
        const double rho = layer_radius(layer);
        const vector3<double> at = path.at(path.path_to_radius(rho)).position;
        const vector3<double> hit = position_of(points[hits.on[layer]]);
        result[2 * layer] =
            rho * wrapped(atan2(at[1], at[0]) - atan2(hit[1], hit[0])) / arc_error_mm;
        result[2 * layer + 1] = (at[2] - hit[2]) / z_error_mm;
    }
    return result;
}

}  // namespace

std::vector<crossing> crossings_of(const free_track<double>& track,
                                   const detector_arrays<double>& barrel, double near_mm) {
    const helix path(track);
    std::vector<crossing> found;
    for (int layer = 0; layer < layer_count; ++layer) {
        const double enters = path.path_to_radius(layer_radius(layer) - 4);
        const double leaves = path.path_to_radius(layer_radius(layer) + 4);
        const vector3<double> entry = path.at(enters).position;
        const vector3<double> exit = path.at(leaves).position;
        const index_range modules = barrel.volumes[2 * layer + 1].modules;
        for (index_t i = modules.first; i < modules.end; ++i) {
            const auto& place = barrel.transforms[barrel.surfaces[i].transform];
            if (place.to_local(entry)[2] > 0 || place.to_local(exit)[2] < 0) continue;
            double before = enters;
            double after = leaves;
            while (after - before > 1e-7) {
                const double midway = (before + after) / 2;
                (place.to_local(path.at(midway).position)[2] < 0 ? before : after) = midway;
            }
            const vector3<double> local = place.to_local(path.at(before).position);
            const double inside_mm = fmin(8 - fabs(local[0]), 31.2 - fabs(local[1]));
            if (inside_mm > -near_mm) found.push_back({i, before, inside_mm});
        }
    }
    return found;
}

std::size_t count_doublets(const event_batch& event) {
    std::vector<binned_point> points(event.points().size());
    for (index_t i = 0; i < points.size(); ++i) points[i] = prepare_point(event.points().data(), i);
    std::size_t count = 0;
    for (const binned_point& middle : points) {
        if (middle.layer != middle_layer) continue;
        for (const binned_point& other : points) {
            if (other.layer < middle.layer) count += is_doublet(other, middle);
            if (other.layer > middle.layer) count += is_doublet(middle, other);
        }
    }
    return count;
}

parameters least_squares(const space_point* points, const track_hits& hits, parameters start) {
    constexpr double nudge_size = 1e-5;
    for (int round = 0; round < 4; ++round) {
        algebra::matrix<double, 2 * layer_count, 5> slopes;
        for (int column = 0; column < 5; ++column) {
            parameters nudge;
            nudge[column] = nudge_size;
            const hit_vector change =
                misses(start + nudge, points, hits) - misses(start - nudge, points, hits);
            for (int row = 0; row < 2 * layer_count; ++row)
                slopes(row, column) = change[row] / (2 * nudge_size);
        }
        start = start - inverse(transpose(slopes) * slopes) *
                            (transpose(slopes) * misses(start, points, hits));
    }
    return start;
}

}  // namespace acts::judges
