// Give all the pixels that are connected, by sides or corners, the same label.

#include "module_table.cuh"

namespace pixeltrack::steps {

// module_table.cuh has sorted the batch's fired pixels by module. In a module_table:
//   module_count      the modules of all the events together; many are empty
//   range_of(m)       for kernels: `first` and `end` of the indices of module m's pixels
//   pixels            pixel_count digis at most; touch(a, b) says whether two of one module touch
//   labels            yours to fill in: for each pixel, the smallest index in its cluster
//
// context.scratch<std::uint32_t>("a name", count) gives you more device memory.

// BEGIN your code
static __global__ void fast_sv(module_table table) {
    const index_range own = table.range_of(blockIdx.x);
    for (auto u = own.first + threadIdx.x; u < own.end; u += blockDim.x) table.labels[u] = u;
    // TODO: each pixel is now a cluster of its own. Join those that are connected, however many
    // rounds that takes.
}

static void label_pixels(const module_table& table, step_context& context) {
    fast_sv<<<table.module_count, 32, 0, context.stream()>>>(table);
    check(cudaGetLastError());
}
// END your code

void find_clusters(const cluster_arrays& arrays, step_context& context) {
    const module_table table = sort_by_module(arrays, context);
    label_pixels(table, context);
    sum_clusters(arrays, table, context);
}

}  // namespace pixeltrack::steps
