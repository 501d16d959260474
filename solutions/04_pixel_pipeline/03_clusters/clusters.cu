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
// No cluster leaves its module, so a block for each module needs no barrier but its own.
static __global__ void fast_sv(module_table table, std::uint32_t* grandparents,
                               std::uint32_t* next) {
    const index_range own = table.range_of(blockIdx.x);
    if (own.size() == 0) return;
    const std::uint32_t first = own.first + threadIdx.x;
    std::uint32_t* parents = table.labels;

    for (auto u = first; u < own.end; u += blockDim.x) parents[u] = grandparents[u] = next[u] = u;
    __syncthreads();

    bool changed = false;
    do {
        // All threads read parents and grandparents, and write only to next.
        for (auto u = first; u < own.end; u += blockDim.x) {
            for (auto v = own.first; v < own.end; ++v) {
                if (!touch(table.pixels[u], table.pixels[v])) continue;
                // A pixel touches itself, so this also lowers next[u] to its own grandparent.
                atomicMin(&next[parents[u]], grandparents[v]);
                atomicMin(&next[u], grandparents[v]);
            }
        }
        __syncthreads();

        changed = false;
        for (auto u = first; u < own.end; u += blockDim.x) {
            const std::uint32_t grandparent = next[next[u]];
            changed = changed || grandparent != grandparents[u];
            parents[u] = next[u];
            grandparents[u] = grandparent;
        }
        // A barrier that gives every thread the same answer, so all leave the loop together.
    } while (__syncthreads_or(changed));
}

static void label_pixels(const module_table& table, step_context& context) {
    auto* grandparents = context.scratch<std::uint32_t>("grandparents", table.pixel_count);
    auto* next = context.scratch<std::uint32_t>("next parents", table.pixel_count);
    fast_sv<<<table.module_count, 32, 0, context.stream()>>>(table, grandparents, next);
    check(cudaGetLastError());
}
// END your code

void find_clusters(const cluster_arrays& arrays, step_context& context) {
    const module_table table = sort_by_module(arrays, context);
    label_pixels(table, context);
    sum_clusters(arrays, table, context);
}

}  // namespace pixeltrack::steps
