// Solve the least-squares problem at the heart of the track fit.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/track_fit.hpp"
#include "workbook/cuda/check.hpp"

namespace pixeltrack::steps {

// There are n points, each with a `residual`, a `weight` and, unless it is the first or the last,
// a `kink_variance`. There are n unknowns, or n + 1: the last is then a change of curvature, which
// only the kinks feel.
//
//   kink_gradient<unknowns>(points, i)   g of interior point i, as a std::array of doubles
//   matrix<unknowns>                     zeros at first; m(row, column) is an element
//   inverse_of_positive_definite(m)
//   broken_line<unknowns>                your result, zeros at first: values, covariance and chi2
struct your_solver {
    template <int unknowns, std::size_t n>
    __host__ __device__ static broken_line<unknowns> solve(
        const std::array<broken_line_point, n>& points) {
        broken_line<unknowns> line;
        // BEGIN your code
        // Each term of the chi-squared adds its second derivatives to the matrix.
        matrix<unknowns> normal;
        for (std::size_t i = 0; i < n; ++i) normal(i, i) = points[i].weight;
        for (std::size_t i = 1; i + 1 < n; ++i) {
            const auto g = kink_gradient<unknowns>(points, i);
            const double weight = 1 / points[i].kink_variance;
            for (int j = 0; j < unknowns; ++j) {
                for (int k = 0; k < unknowns; ++k) normal(j, k) += g[j] * g[k] * weight;
            }
        }
        line.covariance = inverse_of_positive_definite(normal);

        // The curvature has no residual, but it has a value: j goes further than i.
        for (int j = 0; j < unknowns; ++j) {
            for (std::size_t i = 0; i < n; ++i) {
                line.values[j] += line.covariance(j, i) * points[i].weight * points[i].residual;
            }
        }

        for (std::size_t i = 0; i < n; ++i) {
            const double miss = points[i].residual - line.values[i];
            line.chi2 += points[i].weight * miss * miss;
        }
        for (std::size_t i = 1; i + 1 < n; ++i) {
            const auto g = kink_gradient<unknowns>(points, i);
            double kink = 0;
            for (int j = 0; j < unknowns; ++j) kink += g[j] * line.values[j];
            line.chi2 += kink * kink / points[i].kink_variance;
        }
        // END your code
        return line;
    }
};

// A thread for each track. fit_track() calls your solver twice: for the circle, and for the line.
static __global__ void fit_candidates(fit_arrays a) {
    const hit* hits = a.hits.of(this_event()).data();
    for (const auto i : my_share(a.tracks)) {
        track& candidate = a.tracks.items[i];
        if (candidate.quality == track_quality::duplicate) continue;
        candidate.fit = fit_track<your_solver>(candidate, hits, a.modules);
        candidate.fitted = true;
    }
}

void fit_tracks(const fit_arrays& arrays, step_context& context) {
    fit_candidates<<<grid_over(arrays.tracks), block_size, 0, context.stream()>>>(arrays);
    check(cudaGetLastError());
}

}  // namespace pixeltrack::steps
