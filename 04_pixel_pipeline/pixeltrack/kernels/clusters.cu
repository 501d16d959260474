// Digis to clusters, with a thread for each digi. Nothing here assumes that a module's digis lie
// together, or that there are few of them.
//
// Twice the digis are threaded onto linked lists, first by column and then by cluster. A thread
// joins a list with one atomicExch on its head, so no list has to be counted or sorted.

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/clustering.hpp"

namespace pixeltrack::steps {
namespace {

// --- Sets of digis (union-find) ---
// A digi's label is an earlier digi of its cluster, or itself. Following labels ends at the
// cluster's first digi, its root. Labels only ever fall, so a stale one is still a step forward.

__device__ std::uint32_t find_root(std::uint32_t* labels, std::uint32_t i) {
    for (std::uint32_t parent = labels[i]; parent != i;) {
        const std::uint32_t grandparent = labels[parent];
        if (grandparent != parent) atomicMin(&labels[i], grandparent);  // a short cut for others
        i = parent;
        parent = grandparent;
    }
    return i;
}

__device__ void unite(std::uint32_t* labels, std::uint32_t a, std::uint32_t b) {
    while (true) {
        a = find_root(labels, a);
        b = find_root(labels, b);
        if (a == b) return;
        const std::uint32_t later = max(a, b);
        b = min(a, b);
        a = atomicCAS(&labels[later], later, b);
        if (a == later) return;
        // Another thread got to that root first. Go on from where it now points.
    }
}

// --- Which digis touch ---

// An event has as many lists as digis, so a few columns share a list. That costs time only.
__device__ std::uint32_t list_of_column(index_range digis, int module, int column) {
    return digis.first + (module * columns_per_module + column) % digis.size();
}

__global__ void list_by_column(cluster_arrays a) {
    const index_range digis = a.digis.range(this_event());
    for (const auto i : my_share(digis)) {
        const digi pixel = a.digis.items[i];
        a.labels[i] = i;
        a.hit_of_digi[i] = no_hit;
        if (!pixel.usable()) continue;
        a.list_links[i] =
            atomicExch(&a.list_heads[list_of_column(digis, pixel.module, pixel.column)], i);
    }
}

// Each pair is met once: a digi looks at the rest of its own list, and at the column before.
__device__ void join_to_neighbours(const cluster_arrays& a, index_range digis, std::uint32_t i) {
    const digi pixel = a.digis.items[i];
    for (auto j = a.list_links[i]; j != end_of_list; j = a.list_links[j]) {
        const digi other = a.digis.items[j];
        if (!touch(pixel, other)) continue;
        unite(a.labels, i, j);
        // Another reading of this pixel has the same neighbours, and will find them itself.
        if (other.row == pixel.row && other.column == pixel.column) return;
    }
    if (pixel.column == 0) return;
    auto j = a.list_heads[list_of_column(digis, pixel.module, pixel.column - 1)];
    for (; j != end_of_list; j = a.list_links[j]) {
        if (touch(pixel, a.digis.items[j])) unite(a.labels, i, j);
    }
}

__global__ void join_touching(cluster_arrays a) {
    const index_range digis = a.digis.range(this_event());
    for (const auto i : my_share(digis)) {
        if (a.digis.items[i].usable()) join_to_neighbours(a, digis, i);
    }
}

// --- From sets to numbered clusters ---

__global__ void list_by_cluster(cluster_arrays a) {
    for (const auto i : my_share(a.digis)) {
        if (!a.digis.items[i].usable()) continue;
        a.list_links[i] = atomicExch(&a.list_heads[find_root(a.labels, i)], i);
    }
}

__device__ std::uint32_t index_of_module(int module) {
    return this_event() * module_count + module;
}

// The labels have done their work. A kept cluster's root now holds its place in the module there.
constexpr std::uint32_t no_place = UINT32_MAX;

__global__ void count_clusters(cluster_arrays a) {
    for (const auto i : my_share(a.digis)) {
        a.labels[i] = no_place;
        if (a.list_heads[i] == end_of_list) continue;  // not a root

        const int module = a.digis.items[i].module;
        if (atomicExch(&a.module_is_active[index_of_module(module)], 1U) == 0) {
            atomicAdd(&a.active_module_counts[this_event()], 1U);
        }
        std::uint32_t charge = 0;
        for (auto j = a.list_heads[i]; j != end_of_list; j = a.list_links[j]) {
            charge += a.digis.items[j].charge;
        }
        if (passes_charge_cut(module, charge)) {
            a.labels[i] = atomicAdd(&a.module_starts[index_of_module(module)], 1U);
        }
    }
}

__global__ void group_by_module(cluster_arrays a) {
    if (leads_event()) {
        a.clusters.starts[this_event() + 1] = a.module_starts[index_of_module(module_count)];
    }
    for (const auto i : my_share(a.digis)) {
        if (a.labels[i] == no_place) continue;
        const auto place = a.module_starts[index_of_module(a.digis.items[i].module)] + a.labels[i];
        if (place < a.clusters.capacity) a.first_digis[place] = i;
    }
}

// A thread for each cluster. The places that atomicAdd handed out depend on timing, so each
// cluster finds its true one by counting those of its module that start earlier.
__global__ void sum_clusters(cluster_arrays a) {
    const index_range clusters = a.clusters.range(this_event());
    for (const auto i : my_share(clusters)) {
        const std::uint32_t root = a.first_digis[i];
        const std::uint32_t* module = &a.module_starts[index_of_module(a.digis.items[root].module)];
        std::uint32_t place = module[0];
        for (auto j = module[0]; j < module[1]; ++j) place += a.first_digis[j] < root ? 1 : 0;

        cluster sum;
        for (auto j = a.list_heads[root]; j != end_of_list; j = a.list_links[j]) {
            add_pixel(sum, a.digis.items[j]);
            a.hit_of_digi[j] = place - clusters.first;
        }
        a.clusters.items[place] = sum;
    }
}

}  // namespace

void find_clusters(const cluster_arrays& arrays, cudaStream_t stream) {
    const dim3 over_digis = grid_over(arrays.digis);
    const std::size_t module_slots = arrays.digis.event_count * module_count + 1;

    fill_bytes(arrays.list_heads, arrays.digis.capacity, 0xFF, stream);
    list_by_column<<<over_digis, block_size, 0, stream>>>(arrays);
    join_touching<<<over_digis, block_size, 0, stream>>>(arrays);

    fill_bytes(arrays.list_heads, arrays.digis.capacity, 0xFF, stream);
    list_by_cluster<<<over_digis, block_size, 0, stream>>>(arrays);

    fill_bytes(arrays.module_is_active, module_slots, 0, stream);
    fill_bytes(arrays.module_starts, module_slots, 0, stream);
    count_clusters<<<over_digis, block_size, 0, stream>>>(arrays);
    exclusive_scan(arrays.module_starts, module_slots, arrays.scan, stream);
    group_by_module<<<over_digis, block_size, 0, stream>>>(arrays);
    sum_clusters<<<grid_over(arrays.clusters), block_size, 0, stream>>>(arrays);
    memory::check(cudaGetLastError(), "launching the clustering");
}

}  // namespace pixeltrack::steps
