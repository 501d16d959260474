// Group an event's tracks by where they meet the beam line.

#include "vertex_work.cuh"

namespace pixeltrack::steps {

// One block works on one event. In `e`, arrays of `count` elements:
//   crossings   given, in any order: where each track meets the beam line
//   sorted      the same, in order of z. The other arrays go by this order
//   densities, parents, roots
//
// The physics is written. `sorted` is std::span<const beam_crossing>(e.sorted, count):
//   comes_before(a, b)                    the order of two crossings; no two are equal
//   density_at(sorted, i)                 how many neighbours crossing i has
//   parent_of(sorted, e.densities, i)     its nearest neighbour in a denser spot
//   root_of(e.parents, e.densities, i)    the peak that its parents lead to
//
// Every thread of the block calls this. There is a barrier before it, and another after.
static __device__ void grow_trees(const vertex_work& e, std::uint32_t count) {
    // BEGIN your code
    const std::span<const beam_crossing> sorted(e.sorted, count);

    // With only some hundreds to sort, each crossing finds its place by counting.
    for (auto i = threadIdx.x; i < count; i += blockDim.x) {
        std::uint32_t rank = 0;
        for (std::uint32_t j = 0; j < count; ++j) {
            rank += comes_before(e.crossings[j], e.crossings[i]) ? 1 : 0;
        }
        e.sorted[rank] = e.crossings[i];
    }
    // Each phase reads what other threads wrote in the one before.
    __syncthreads();
    for (auto i = threadIdx.x; i < count; i += blockDim.x) e.densities[i] = density_at(sorted, i);
    __syncthreads();
    for (auto i = threadIdx.x; i < count; i += blockDim.x)
        e.parents[i] = parent_of(sorted, e.densities, i);
    __syncthreads();
    for (auto i = threadIdx.x; i < count; i += blockDim.x)
        e.roots[i] = root_of(e.parents, e.densities, i);
    // END your code
}

static __global__ void cluster_along_beam(vertex_arrays a, vertex_work all) {
    const vertex_work e = all.from(a.tracks.range(this_event()).first);
    const std::uint32_t count = select_tracks(a, e);
    __syncthreads();
    grow_trees(e, count);
    __syncthreads();
    store_vertices(a, e, fit_trees(e, count));
}

void find_vertices(const vertex_arrays& arrays, step_context& context) {
    const dim3 grid(1, arrays.tracks.event_count);
    cluster_along_beam<<<grid, 64, 0, context.stream()>>>(arrays,
                                                          make_vertex_work(arrays, context));
    check(cudaGetLastError());
}

}  // namespace pixeltrack::steps
