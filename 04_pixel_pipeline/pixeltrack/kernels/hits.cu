// Clusters to hits, with a thread for each.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"

namespace pixeltrack::steps {
namespace {

__global__ void estimate_positions(hit_arrays a) {
    for (const auto i : my_share(a.clusters)) {
        a.hits[i] = make_hit(a.clusters.items[i], a.geometry, *a.beam);
    }
}

}  // namespace

void make_hits(const hit_arrays& arrays, step_context& context) {
    estimate_positions<<<grid_over(arrays.clusters), block_size, 0, context.stream()>>>(arrays);
    memory::check(cudaGetLastError(), "launching the hit positions");
}

}  // namespace pixeltrack::steps
