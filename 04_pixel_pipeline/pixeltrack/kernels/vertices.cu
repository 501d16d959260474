// Tracks to vertices. An event has only a few hundred suitable tracks, so one block takes it
// through every phase, with barriers between them.
//
// Short lists are sorted by rank: each item's place is the number of items that come before it.

#include <cub/block/block_scan.cuh>

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/vertexing.hpp"

namespace pixeltrack::steps {
namespace {

constexpr unsigned threads_per_event = 1024;
constexpr unsigned warp_size = 32;

struct block_counts {
    std::uint32_t crossings;
    std::uint32_t trees;
    std::uint32_t vertices;
    std::uint32_t first_vertex;
};

// Scratch arrays. Each has an element for every track, though only the suitable tracks need one.
struct crossing_arrays {
    beam_crossing* crossings;  // by bin at first, and later by tree
    beam_crossing* sorted;     // unsorted at first, and later by z
    int* densities;
    int* parents;
    int* roots;
    tree_part* parts;
    int* tree_roots;
    found_vertex* found;

    __device__ crossing_arrays from(std::uint32_t first) const {
        return {crossings + first, sorted + first, densities + first,  parents + first,
                roots + first,     parts + first,  tree_roots + first, found + first};
    }
};

// One thread fits a vertex, and reads its crossings many times, waiting for each load. So the
// crossings are copied to shared memory, which has a lower latency, unless there are too many.
constexpr std::uint32_t shared_capacity = 720;

struct shared_crossings {
    beam_crossing crossings[shared_capacity];
    beam_crossing sorted[shared_capacity];
    int densities[shared_capacity];
    int parents[shared_capacity];
    int roots[shared_capacity];
    tree_part parts[shared_capacity];

    __device__ crossing_arrays in_place_of(const crossing_arrays& e) {
        return {crossings, sorted, densities, parents, roots, parts, e.tree_roots, e.found};
    }
};

__device__ strided_range my_share_of(std::size_t count) {
    return my_share({0, static_cast<std::uint32_t>(count)});
}

// All the threads of a warp get the same indices.
__device__ strided_range my_warps_share_of(std::uint32_t count) {
    return {threadIdx.x / warp_size, count, threads_per_event / warp_size};
}

// The whole warp calls this. It calls found(j, n) in some thread for the nth index j below `count`
// at which holds(j) is true, and returns how many there are.
template <class predicate, class function>
__device__ std::uint32_t for_each_where(std::uint32_t count, predicate holds, function found) {
    const std::uint32_t lane = threadIdx.x % warp_size;
    std::uint32_t total = 0;
    for (std::uint32_t j = lane; j - lane < count; j += warp_size) {
        const bool own = j < count && holds(j);
        const std::uint32_t votes = __ballot_sync(~0U, own);
        if (own) found(j, total + __popc(votes & ((1U << lane) - 1)));
        total += __popc(votes);
    }
    return total;
}

template <class predicate>
__device__ std::uint32_t count_where(std::uint32_t count, predicate holds) {
    return for_each_where(count, holds, [](std::uint32_t, std::uint32_t) {});
}

__device__ void select_tracks(std::span<track> tracks, beam_crossing* selected,
                              std::uint32_t& count) {
    for (const auto i : my_share_of(tracks.size())) {
        const track candidate = tracks[i];  // a copy, so that its members are loaded together
        const beam_crossing crossing = crossing_of(candidate, i);
        if (!suits_vertexing(candidate)) continue;
        selected[atomicAdd(&count, 1U)] = crossing;
        tracks[i].vertex = noise;  // unless it is assigned to a vertex later
    }
}

// A bin for each thread, over the 24 cm in which good tracks meet the beam.
__device__ std::uint32_t bin_of(const beam_crossing& crossing) {
    constexpr float bin_count = threads_per_event;
    return fminf(fmaxf((crossing.z + 12) * (bin_count / 24), 0), bin_count - 1);
}

// A counting sort into narrow bins of z, and then a rank sort within each bin.
__device__ __forceinline__ void sort_by_z(const beam_crossing* selected, const crossing_arrays& e,
                                          std::uint32_t count) {
    using scan = cub::BlockScan<std::uint32_t, threads_per_event, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ scan::TempStorage scan_storage;
    __shared__ std::uint32_t bins[threads_per_event];  // each one's size, then start, then end

    bins[threadIdx.x] = 0;
    __syncthreads();
    for (const auto i : my_share_of(count)) atomicAdd(&bins[bin_of(selected[i])], 1U);
    __syncthreads();
    scan(scan_storage).ExclusiveSum(bins[threadIdx.x], bins[threadIdx.x]);
    __syncthreads();
    for (const auto i : my_share_of(count)) {
        e.crossings[atomicAdd(&bins[bin_of(selected[i])], 1U)] = selected[i];
    }
    __syncthreads();
    for (const auto i : my_share_of(count)) {
        const beam_crossing own = e.crossings[i];
        const std::uint32_t bin = bin_of(own);
        std::uint32_t place = bin > 0 ? bins[bin - 1] : 0;
        for (auto j = place; j < bins[bin]; ++j) {
            place += j != i && comes_before(e.crossings[j], own) ? 1 : 0;
        }
        e.sorted[place] = own;
    }
}

__device__ __forceinline__ void grow_trees(const crossing_arrays& e, block_counts& counts) {
    const std::uint32_t count = counts.crossings;
    const std::span<const beam_crossing> sorted(e.sorted, count);
    for (const auto i : my_share_of(count)) e.densities[i] = density_at(sorted, i);
    __syncthreads();
    for (const auto i : my_share_of(count)) e.parents[i] = parent_of(sorted, e.densities, i);
    __syncthreads();
    for (const auto i : my_share_of(count)) {
        e.roots[i] = root_of(e.parents, e.densities, i);
        if (e.roots[i] == static_cast<int>(i)) e.tree_roots[atomicAdd(&counts.trees, 1U)] = i;
    }
}

// A warp gathers a tree's crossings. Then one of its threads fits the whole tree, so that the
// floating-point sums have a fixed order.
__device__ __forceinline__ void fit_trees(const crossing_arrays& e, block_counts& counts) {
    for (const auto n : my_warps_share_of(counts.trees)) {
        const int root = e.tree_roots[n];
        const std::uint32_t first = count_where(
            counts.crossings, [&](auto j) { return e.roots[j] != noise && e.roots[j] < root; });
        const std::uint32_t size = for_each_where(
            counts.crossings, [&](auto j) { return e.roots[j] == root; },
            [&](auto j, auto place) { e.crossings[first + place] = e.sorted[j]; });
        __syncwarp();
        if (threadIdx.x % warp_size != 0) continue;
        fit_tree({{e.crossings + first, size}, e.parts + first}, [&](vertex value, tree_part part) {
            e.found[atomicAdd(&counts.vertices, 1U)] = {value, first, size, part};
        });
    }
}

// A warp for each vertex, and a thread for each of its tracks.
__device__ __forceinline__ void store_vertices(const crossing_arrays& e, std::uint32_t count,
                                               vertex* vertices, track* tracks) {
    const std::uint32_t lane = threadIdx.x % warp_size;
    for (const auto i : my_warps_share_of(count)) {
        const found_vertex found = e.found[i];
        const std::uint32_t place =
            count_where(count, [&](auto j) { return comes_before(e.found[j], found); });
        if (lane == 0) vertices[place] = found.value;
        for (auto n = lane; n < found.crossing_count; n += warp_size) {
            label_tracks({found.value, found.first_crossing + n, 1, found.part}, place, e.crossings,
                         e.parts, tracks);
        }
    }
}

// Inlining lets the compiler see when the arrays are in shared memory.
__device__ __forceinline__ void find_among(const vertex_arrays& a, const beam_crossing* selected,
                                           const crossing_arrays& e, block_counts& counts) {
    sort_by_z(selected, e, counts.crossings);
    __syncthreads();
    grow_trees(e, counts);
    __syncthreads();
    fit_trees(e, counts);
    __syncthreads();
    if (leads_event()) {
        counts.first_vertex = atomicAdd(a.vertices.count, counts.vertices);
        a.first_vertex[this_event()] = counts.first_vertex;
        a.vertex_counts[this_event()] = counts.vertices;
    }
    __syncthreads();
    const std::uint32_t first = counts.first_vertex;
    if (first + counts.vertices > a.vertices.capacity) return;
    store_vertices(e, counts.vertices, a.vertices.items + first, a.tracks.of(this_event()).data());
}

__global__ void __launch_bounds__(threads_per_event)
    cluster_along_beam(vertex_arrays a, crossing_arrays scratch) {
    __shared__ shared_crossings nearby;
    __shared__ block_counts counts;
    const crossing_arrays e = scratch.from(a.tracks.range(this_event()).first);

    if (leads_event()) counts = {};
    __syncthreads();
    select_tracks(a.tracks.of(this_event()), e.sorted, counts.crossings);
    __syncthreads();
    if (counts.crossings <= shared_capacity) {
        find_among(a, e.sorted, nearby.in_place_of(e), counts);
    } else {
        find_among(a, e.sorted, e, counts);
    }
}

}  // namespace

void find_vertices(const vertex_arrays& arrays, step_context& context) {
    const std::size_t room = arrays.tracks.capacity;
    const crossing_arrays scratch{context.scratch<beam_crossing>("beam crossings", room),
                                  context.scratch<beam_crossing>("sorted beam crossings", room),
                                  context.scratch<int>("track densities", room),
                                  context.scratch<int>("track parents", room),
                                  context.scratch<int>("track roots", room),
                                  context.scratch<tree_part>("tree parts", room),
                                  context.scratch<int>("tree roots", room),
                                  context.scratch<found_vertex>("unsorted vertices", room)};
    const dim3 grid(1, arrays.tracks.event_count);
    cluster_along_beam<<<grid, threads_per_event, 0, context.stream()>>>(arrays, scratch);
    memory::check(cudaGetLastError(), "launching the vertex finder");
}

}  // namespace pixeltrack::steps
