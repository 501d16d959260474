// The broken-line fit, with a thread for each track.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/track_fit.hpp"

namespace pixeltrack::steps {
namespace {

__global__ void fit_candidates(fit_arrays a) {
    const hit* hits = a.hits.of(this_event()).data();
    for (const auto i : my_share(a.tracks)) {
        track& candidate = a.tracks.items[i];
        if (candidate.quality == track_quality::duplicate) continue;
        candidate.fit = fit_track(candidate, hits, a.modules);
        candidate.fitted = true;
    }
}

}  // namespace

void fit_tracks(const fit_arrays& arrays, step_context& context) {
    fit_candidates<<<grid_over(arrays.tracks), block_size, 0, context.stream()>>>(arrays);
    memory::check(cudaGetLastError(), "launching the fit");
}

}  // namespace pixeltrack::steps
