// Sort space points into bins and find the seeds, all on the GPU.

#include "seed_tools.cuh"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

using namespace acts;

// On the host or the GPU, prepare_point(points, i) makes a binned_point of point i, and bin_of(it)
// is below bin_count. A point_grid is {the points sorted by bin, the bin_count + 1 starts}.
// scan_bins, in seed_tools.cuh, turns counts into starts.

// The best seeds of one middle point: `count` of them, at most seeds_per_middle, in `items`.
//
// is_doublet(bottom, middle) says whether two points could belong together. For those that could,
// offer_seeds(grid, bottom, middle, best) tries every top.
__device__ best_seeds seeds_of(const point_grid& grid, const binned_point& middle) {
    best_seeds best{};
    // BEGIN your code
    grid.for_each_near(bottom_layer, middle.phi, middle.z, [&](const binned_point& bottom) {
        if (is_doublet(bottom, middle)) offer_seeds(grid, bottom, middle, best);
    });
    // END your code
    return best;
}

// seed_event gets one event's points, in device memory. It puts the seeds into `seeds`, which is
// pinned host memory with room for all of them, and returns how many there are.
// BEGIN your code
__global__ void count_bins(const space_point* points, index_t point_count, index_t* counts,
                           index_t* ranks) {
    const index_t i = blockIdx.x * blockDim.x + threadIdx.x;
    // The count so far is this point's place within its bin, so the fill needs no atomics.
    if (i < point_count) ranks[i] = atomicAdd(&counts[bin_of(prepare_point(points, i))], 1U);
}

__global__ void fill_bins(const space_point* points, index_t point_count, const index_t* starts,
                          const index_t* ranks, binned_point* binned) {
    const index_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= point_count) return;
    const binned_point point = prepare_point(points, i);
    binned[starts[bin_of(point)] + ranks[i]] = point;
}

__global__ void seed_points(point_grid grid, seed* packed, index_t* total) {
    // Sorting has put the middle points together, so whole warps work or whole warps return.
    const index_range middles = grid.on_layer(middle_layer);
    const index_t i = middles.first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= middles.end) return;
    const best_seeds best = seeds_of(grid, grid.points[i]);
    const index_t first = atomicAdd(total, best.count);
    for (int n = 0; n < best.count; ++n) packed[first + n] = best.items[n];
}

index_t seed_event(const space_point* points, index_t point_count, seed* seeds) {
    index_t* starts = nullptr;
    index_t* ranks = nullptr;
    binned_point* binned = nullptr;
    seed* packed = nullptr;
    index_t* total = nullptr;
    check(cudaMalloc(&starts, (bin_count + 1) * sizeof *starts));
    check(cudaMalloc(&ranks, point_count * sizeof *ranks));
    check(cudaMalloc(&binned, point_count * sizeof *binned));
    // Room for the worst case costs no traffic, as long as only the part in use is copied.
    check(cudaMalloc(&packed, seeds_per_middle * point_count * sizeof *packed));
    check(cudaMalloc(&total, sizeof *total));
    check(cudaMemset(starts, 0, (bin_count + 1) * sizeof *starts));
    check(cudaMemset(total, 0, sizeof *total));

    const int blocks = blocks_for(point_count);
    count_bins<<<blocks, block_size>>>(points, point_count, starts, ranks);
    scan_bins<<<1, 1>>>(starts);
    fill_bins<<<blocks, block_size>>>(points, point_count, starts, ranks, binned);
    seed_points<<<blocks, block_size>>>(point_grid{binned, starts}, packed, total);
    check(cudaGetLastError());

    index_t seed_count = 0;
    check(cudaMemcpy(&seed_count, total, sizeof seed_count, cudaMemcpyDeviceToHost));
    check(cudaMemcpy(seeds, packed, seed_count * sizeof *seeds, cudaMemcpyDeviceToHost));

    check(cudaFree(starts));
    check(cudaFree(ranks));
    check(cudaFree(binned));
    check(cudaFree(packed));
    check(cudaFree(total));
    return seed_count;
}
// END your code
