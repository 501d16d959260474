// Digis to clusters, with a thread for each digi. Nothing here assumes that a module's digis lie
// together, or that there are few of them.
//
// Twice the digis are threaded onto linked lists, first by column and then by cluster. A thread
// joins a list with one atomicExch on its head, so no list has to be counted or sorted.

#include "pixeltrack/kernels/disjoint_sets.cuh"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/clustering.hpp"

namespace pixeltrack::steps {
namespace {

struct work : cluster_arrays {
    // by digi
    std::uint32_t* labels;  // see disjoint_sets.cuh
    std::uint32_t* column_heads;
    std::uint32_t* cluster_heads;  // a cluster's list is at its root, which is its first digi
    std::uint32_t* next_in_list;
    std::uint32_t* places_in_module;
    // by event and module
    bool* module_is_active;
    std::uint32_t* module_starts;
    // by cluster
    std::uint32_t* roots;
};

// --- Which digis touch ---

// An event has as many lists as digis, so a few columns share a list. That costs time only.
__device__ std::uint32_t list_of_column(index_range digis, int module, int column) {
    return digis.first + (module * columns_per_module + column) % digis.size();
}

__device__ std::uint32_t index_of_module(int module) {
    return this_event() * module_count + module;
}

__global__ void list_by_column(work w) {
    for (const auto module : my_share({0, module_count})) {
        w.module_is_active[index_of_module(module)] = false;
    }
    const index_range digis = w.digis.range(this_event());
    for (const auto i : my_share(digis)) {
        const digi pixel = w.digis.items[i];
        w.labels[i] = i;
        w.cluster_heads[i] = end_of_list;
        w.hit_of_digi[i] = no_hit;
        if (!pixel.usable()) continue;
        w.next_in_list[i] =
            atomicExch(&w.column_heads[list_of_column(digis, pixel.module, pixel.column)], i);
    }
}

// Every two pixels that touch are joined if each pixel x looks at four of its neighbours:
//
//     column - 1  column
//         c                  row + 1
//         b         x
//         a         d        row - 1
//
// Those that touch one another see to that themselves. So x need join only b or, failing that, c
// and one of a and d. Choosing first and joining afterwards keeps a warp's threads in step.
struct partners {
    std::uint32_t first;
    std::uint32_t second;
};

// The digis of one column in the rows around a pixel's, or end_of_list.
struct column_view {
    std::uint32_t below = end_of_list;
    std::uint32_t level = end_of_list;
    std::uint32_t above = end_of_list;
};

// Stops at a digi level with the pixel, other than `self`, since the others then do not matter.
__device__ column_view look_along(const work& w, index_range digis, digi pixel, int column,
                                  std::uint32_t self) {
    column_view seen;
    if (column < 0) return seen;
    auto j = w.column_heads[list_of_column(digis, pixel.module, column)];
    for (; j != end_of_list && (seen.level == end_of_list || seen.level == self);
         j = w.next_in_list[j]) {
        const digi other = w.digis.items[j];
        const bool in_column = other.module == pixel.module && other.column == column;
        const int offset = in_column ? other.row - pixel.row : rows_per_module;
        if (offset == -1) seen.below = j;
        if (offset == 0 && seen.level == end_of_list) seen.level = j;
        if (offset == 1) seen.above = j;
    }
    return seen;
}

__device__ partners choose_partners(const work& w, index_range digis, std::uint32_t i) {
    const digi x = w.digis.items[i];
    const column_view own = look_along(w, digis, x, x.column, i);
    const column_view left = look_along(w, digis, x, x.column - 1, i);
    // Of several readings of one pixel, the first in the list stands for all.
    if (own.level != i) return {own.level, end_of_list};
    if (left.level != end_of_list) return {left.level, end_of_list};
    const std::uint32_t below = min(own.below, left.below);
    return {min(below, left.above), max(below, left.above)};
}

__global__ void join_touching(work w) {
    const index_range digis = w.digis.range(this_event());
    for (const auto i : my_share(digis)) {
        if (!w.digis.items[i].usable()) continue;
        const auto [first, second] = choose_partners(w, digis, i);
        if (first != end_of_list) unite(w.labels, i, first);
        if (second != end_of_list) unite(w.labels, i, second);
    }
}

// --- From sets to numbered clusters ---

__global__ void list_by_cluster(work w) {
    for (const auto i : my_share(w.digis)) {
        if (!w.digis.items[i].usable()) continue;
        w.next_in_list[i] = atomicExch(&w.cluster_heads[find_root(w.labels, i)], i);
    }
}

constexpr std::uint32_t no_place = UINT32_MAX;

__global__ void count_clusters(work w) {
    for (const auto i : my_share(w.digis)) {
        w.places_in_module[i] = no_place;
        if (w.cluster_heads[i] == end_of_list) continue;  // not a root

        const int module = w.digis.items[i].module;
        w.module_is_active[index_of_module(module)] = true;
        std::uint32_t charge = 0;
        for (auto j = w.cluster_heads[i]; j != end_of_list; j = w.next_in_list[j]) {
            charge += w.digis.items[j].charge;
            if (!passes_charge_cut(module, charge)) continue;
            w.places_in_module[i] = atomicAdd(&w.module_starts[index_of_module(module)], 1U);
            break;
        }
    }
}

__global__ void group_by_module(work w) {
    if (leads_event()) {
        w.clusters.starts[this_event() + 1] = w.module_starts[index_of_module(module_count)];
    }
    for (const auto module : my_share({0, module_count})) {
        if (!w.module_is_active[index_of_module(module)]) continue;
        atomicAdd(&w.active_module_counts[this_event()], 1U);
    }
    for (const auto i : my_share(w.digis)) {
        if (w.places_in_module[i] == no_place) continue;
        const std::uint32_t place =
            w.module_starts[index_of_module(w.digis.items[i].module)] + w.places_in_module[i];
        if (place < w.clusters.capacity) w.roots[place] = i;
    }
}

// A thread for each cluster. The places that atomicAdd handed out depend on timing, so each
// cluster finds its true one by counting those of its module that start earlier.
__global__ void sum_clusters(work w) {
    const index_range clusters = w.clusters.range(this_event());
    for (const auto i : my_share(clusters)) {
        const std::uint32_t root = w.roots[i];
        const std::uint32_t module = index_of_module(w.digis.items[root].module);
        const index_range siblings{w.module_starts[module], w.module_starts[module + 1]};
        std::uint32_t place = siblings.first;
        for (auto j = siblings.first; j < siblings.end; ++j) place += w.roots[j] < root ? 1 : 0;

        cluster sum;
        for (auto j = w.cluster_heads[root]; j != end_of_list; j = w.next_in_list[j]) {
            add_pixel(sum, w.digis.items[j]);
            w.hit_of_digi[j] = place - clusters.first;
        }
        w.clusters.items[place] = sum;
    }
}

}  // namespace

void find_clusters(const cluster_arrays& arrays, step_context& context) {
    const std::size_t digi_count = arrays.digis.capacity;
    const std::size_t module_slots = arrays.digis.event_count * module_count + 1;
    const work w{arrays,
                 context.scratch<std::uint32_t>("cluster labels", digi_count),
                 context.filled_scratch<std::uint32_t>("column heads", digi_count, 0xFF),
                 context.scratch<std::uint32_t>("cluster heads", digi_count),
                 context.scratch<std::uint32_t>("next digi", digi_count),
                 context.scratch<std::uint32_t>("places in module", digi_count),
                 context.scratch<bool>("module is active", module_slots),
                 context.filled_scratch<std::uint32_t>("module starts", module_slots, 0),
                 context.scratch<std::uint32_t>("cluster roots", arrays.clusters.capacity)};

    const dim3 over_digis = grid_over(arrays.digis);
    cudaStream_t stream = context.stream();
    list_by_column<<<over_digis, block_size, 0, stream>>>(w);
    join_touching<<<over_digis, block_size, 0, stream>>>(w);
    list_by_cluster<<<over_digis, block_size, 0, stream>>>(w);
    count_clusters<<<over_digis, block_size, 0, stream>>>(w);
    exclusive_scan(w.module_starts, module_slots, "module scan", context);
    group_by_module<<<over_digis, block_size, 0, stream>>>(w);
    sum_clusters<<<grid_over(arrays.clusters), block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the clustering");
}

}  // namespace pixeltrack::steps
