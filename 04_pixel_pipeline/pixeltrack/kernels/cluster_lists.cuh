// The second part of clusters.cu: one block turns the labels of a range of digis into a linked list
// for each cluster, drops the clusters with too little charge, and ranks the rest.
#pragma once

#include "pixeltrack/kernels/labelling.cuh"
#include "pixeltrack/physics/clustering.hpp"

namespace pixeltrack::steps {

// A digi's place in its cluster. The cluster's list begins at its first digi, the root.
struct alignas(8) membership {
    std::uint32_t next;
    std::uint32_t rank : 30;  // of the cluster among its module's
    std::uint32_t is_kept : 1;
    std::uint32_t is_root : 1;
};

// Every other digi's label becomes its root, and it joins the root's list.
__device__ inline void join_lists(std::uint32_t digi_count, const label_arrays& arrays) {
    for (const auto i : share_in_block(digi_count)) {
        const std::uint32_t root = find_root(arrays.labels, i);
        if (root == i) continue;
        atomicMin(&arrays.labels[i], root);
        arrays.nexts[i] = atomicExch(&arrays.nexts[root], i);
    }
}

__device__ inline bool has_enough_charge(std::span<const digi> digis, const label_arrays& arrays,
                                         std::uint32_t root) {
    std::uint32_t charge = 0;
    for (auto j = root; j != end_of_list; j = arrays.nexts[j]) {
        charge += digis[j].charge;
        if (passes_charge_cut(digis[root].module, charge)) return true;
    }
    return false;
}

// From here on a root's label is free for another use. It becomes `dropped`, or else the root's
// index plus its cluster's rank. Either way, only a root has a label that is not below its index.
constexpr std::uint32_t dropped = UINT32_MAX;

// Fills the hash table again, now with the roots of one chunk's kept clusters, by module.
__device__ inline void file_roots(std::span<const digi> digis, index_range chunk,
                                  const label_arrays& arrays, std::uint32_t& kept_count) {
    for (auto i = chunk.first + threadIdx.x; i < chunk.end; i += blockDim.x) {
        if (arrays.labels[i] != i) continue;
        if (digis[i].usable() && has_enough_charge(digis, arrays, i)) {
            const std::uint32_t k = atomicAdd(&kept_count, 1U);
            arrays.entries[k] = {i, atomicExch(&arrays.head_for(digis[i].module), k)};
        } else {
            arrays.labels[i] = dropped;
        }
    }
}

// The number of the module's clusters in the table with an earlier root. That does not depend on
// timing.
__device__ inline std::uint32_t rank_of(std::span<const digi> digis, const label_arrays& arrays,
                                        std::uint32_t root) {
    const int module = digis[root].module;
    std::uint32_t rank = 0;
    for (auto j = arrays.head_for(module); j != end_of_list;) {
        const table_entry other = arrays.entries[j];
        rank += digis[other.value].module == module && other.value < root ? 1 : 0;
        j = other.next;
    }
    return rank;
}

// Ranking compares every pair of a module's clusters. So a large piece is ranked a chunk at a time,
// and each chunk goes on from the counts that the earlier ones have left.
__device__ __forceinline__ void rank_clusters(std::span<const digi> digis, label_arrays arrays,
                                              std::uint32_t* module_counts) {
    constexpr std::uint32_t chunk_size = 1024;
    __shared__ std::uint32_t kept_count;
    const std::uint32_t digi_count = digis.size();
    arrays.list_count = min(arrays.list_count, chunk_size);
    for (std::uint32_t first = 0; first < digi_count; first += chunk_size) {
        if (first > 0) __syncthreads();
        if (threadIdx.x == 0) kept_count = 0;
        arrays.clear_table();
        __syncthreads();
        file_roots(digis, {first, min(first + chunk_size, digi_count)}, arrays, kept_count);
        __syncthreads();
        for (const auto k : share_in_block(kept_count)) {
            const std::uint32_t root = arrays.entries[k].value;
            std::uint32_t* count = &module_counts[digis[root].module];
            const std::uint32_t earlier = first > 0 ? atomicAdd(count, 0U) : 0;
            arrays.labels[root] = root + earlier + rank_of(digis, arrays, root);
        }
        __syncthreads();
        for (const auto k : share_in_block(kept_count)) {
            atomicAdd(&module_counts[digis[arrays.entries[k].value].module], 1U);
        }
    }
}

// The whole block calls this, for a piece of the digis that holds whole modules. It also counts
// each module's clusters. Inlining lets the compiler see when the arrays are in shared memory.
__device__ __forceinline__ void list_clusters(const digi* all_digis, index_range piece,
                                              const label_arrays& arrays, membership* memberships,
                                              std::uint32_t* module_counts) {
    const std::span<const digi> digis(all_digis + piece.first, piece.size());
    label_touching(digis, arrays);
    join_lists(piece.size(), arrays);
    rank_clusters(digis, arrays, module_counts);

    for (const auto i : share_in_block(piece.size())) {
        const std::uint32_t root = min(i, arrays.labels[i]);
        const std::uint32_t label = arrays.labels[root];
        const std::uint32_t next = arrays.nexts[i];
        memberships[piece.first + i] = {next == end_of_list ? end_of_list : piece.first + next,
                                        label - root, label != dropped, root == i};
    }
}

}  // namespace pixeltrack::steps
