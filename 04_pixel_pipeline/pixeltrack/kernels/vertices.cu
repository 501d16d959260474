// Tracks to vertices. An event has only some hundreds of suitable tracks, so one block takes it
// through every stage, with a barrier between them.
//
// To sort so few, each thread simply counts the items that belong before its own.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/vertexing.hpp"

namespace pixeltrack::steps {
namespace {

constexpr unsigned threads_per_event = 1024;

// Each has an element for every track; only the suitable tracks use theirs.
struct crossing_arrays {
    beam_crossing* crossings;  // first as found, later by tree
    beam_crossing* sorted;
    int* densities;
    int* parents;
    int* roots;
    tree_part* parts;
    found_vertex* found;

    __device__ crossing_arrays from(std::uint32_t first) const {
        return {crossings + first, sorted + first, densities + first, parents + first,
                roots + first,     parts + first,  found + first};
    }
};

__device__ strided_range my_share_of(std::size_t count) {
    return my_share({0, static_cast<std::uint32_t>(count)});
}

template <class T>
__device__ std::uint32_t rank_of(const T* items, std::uint32_t count, std::uint32_t i) {
    const T own = items[i];
    std::uint32_t rank = 0;
    for (std::uint32_t j = 0; j < count; ++j) rank += comes_before(items[j], own) ? 1 : 0;
    return rank;
}

// The same for crossings, which z alone nearly always tells apart.
__device__ std::uint32_t rank_by_z(const beam_crossing* items, std::uint32_t count,
                                   std::uint32_t i) {
    const float z = items[i].z;
    std::uint32_t lower = 0;
    std::uint32_t equal = 0;
    for (std::uint32_t j = 0; j < count; ++j) {
        lower += items[j].z < z ? 1 : 0;
        equal += items[j].z == z ? 1 : 0;
    }
    return equal == 1 ? lower : rank_of(items, count, i);
}

__device__ void select_tracks(std::span<track> tracks, const crossing_arrays& e,
                              std::uint32_t& crossing_count) {
    for (const auto i : my_share_of(tracks.size())) {
        if (!suits_vertexing(tracks[i])) continue;
        e.crossings[atomicAdd(&crossing_count, 1U)] = crossing_of(tracks[i], i);
        tracks[i].vertex = noise;  // until a vertex claims it
    }
}

__device__ void grow_trees(const crossing_arrays& e, std::uint32_t count) {
    const std::span<const beam_crossing> sorted(e.sorted, count);
    for (const auto i : my_share_of(count))
        e.sorted[rank_by_z(e.crossings, count, i)] = e.crossings[i];
    __syncthreads();
    for (const auto i : my_share_of(count)) e.densities[i] = density_at(sorted, i);
    __syncthreads();
    for (const auto i : my_share_of(count)) e.parents[i] = parent_of(sorted, e.densities, i);
    __syncthreads();
    for (const auto i : my_share_of(count)) e.roots[i] = root_of(e.parents, e.densities, i);
}

// No tree spans a gap wider than a neighbour's reach. This is the run between two such gaps that
// holds crossing i.
__device__ index_range run_around(const crossing_arrays& e, std::uint32_t count, std::uint32_t i) {
    const auto joined = [&](auto j) {
        return e.sorted[j].z - e.sorted[j - 1].z <= neighbour_reach;
    };
    index_range run{i, i + 1};
    while (run.first > 0 && joined(run.first)) --run.first;
    while (run.end < count && joined(run.end)) ++run.end;
    return run;
}

// Where the crossings of a tree belong when a run is sorted by tree, counting those before `end`.
__device__ index_range stretch_of(const crossing_arrays& e, index_range run, int root,
                                  std::uint32_t end) {
    std::uint32_t first = run.first;
    std::uint32_t size = 0;
    for (std::uint32_t j = run.first; j < run.end; ++j) {
        const int other = e.roots[j];
        first += other < root ? 1 : 0;
        size += other == root && j < end ? 1 : 0;
    }
    return {first, first + size};
}

// A root's thread fits its whole tree alone, so that the sums add up in a fixed order.
__device__ void fit_trees(const crossing_arrays& e, std::uint32_t count,
                          std::uint32_t& found_count) {
    for (const auto i : my_share_of(count)) {
        e.crossings[stretch_of(e, run_around(e, count, i), e.roots[i], i).end] = e.sorted[i];
    }
    __syncthreads();
    for (const auto i : my_share_of(count)) {
        if (e.roots[i] != static_cast<int>(i)) continue;
        const index_range own = stretch_of(e, run_around(e, count, i), i, count);
        fit_tree({{e.crossings + own.first, own.size()}, e.parts + own.first},
                 [&](vertex value, tree_part part) {
                     e.found[atomicAdd(&found_count, 1U)] = {value, own.first, own.size(), part};
                 });
    }
}

__global__ void __launch_bounds__(threads_per_event)
    cluster_along_beam(vertex_arrays a, crossing_arrays scratch) {
    __shared__ std::uint32_t crossing_count;
    __shared__ std::uint32_t found_count;
    const std::span<track> tracks = a.tracks.of(this_event());
    const crossing_arrays e = scratch.from(a.tracks.range(this_event()).first);

    if (leads_event()) crossing_count = found_count = 0;
    __syncthreads();
    select_tracks(tracks, e, crossing_count);
    __syncthreads();
    grow_trees(e, crossing_count);
    __syncthreads();
    fit_trees(e, crossing_count, found_count);
    __syncthreads();
    if (leads_event()) {
        a.first_vertex[this_event()] = atomicAdd(a.vertices.count, found_count);
        a.vertex_counts[this_event()] = found_count;
    }
    __syncthreads();

    const std::uint32_t first = a.first_vertex[this_event()];
    if (first + found_count > a.vertices.capacity) return;
    for (const auto i : my_share_of(found_count)) {
        const std::uint32_t place = rank_of(e.found, found_count, i);
        a.vertices.items[first + place] = e.found[i].value;
        label_tracks(e.found[i], place, e.crossings, e.parts, tracks.data());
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
                                  context.scratch<found_vertex>("unsorted vertices", room)};
    const dim3 grid(1, arrays.tracks.event_count);
    cluster_along_beam<<<grid, threads_per_event, 0, context.stream()>>>(arrays, scratch);
    memory::check(cudaGetLastError(), "launching the vertex finder");
}

}  // namespace pixeltrack::steps
