// The first part of clusters.cu: one block finds the connected pixels among a range of digis.
//
// The digis are put in linked lists, one for each column. A thread inserts a digi with one
// atomicExch on the list's head, so no list has to be counted or sorted.
#pragma once

#include <span>

#include "pixeltrack/data/products.hpp"
#include "pixeltrack/kernels/disjoint_sets.cuh"
#include "pixeltrack/kernels/launch.cuh"

namespace pixeltrack::steps {

// A pixel's address as one number. The next row adds 1, and the next column adds column_step. The
// unused rows and column keep the edges of columns and modules from looking like neighbours.
constexpr std::uint32_t column_step = 256;
constexpr std::uint32_t no_address = UINT32_MAX;

__device__ inline std::uint32_t address_of(digi pixel) {
    if (!pixel.usable()) return no_address;
    return (pixel.module * (columns_per_module + 1) + pixel.column + 1) * column_step + pixel.row;
}

struct alignas(8) table_entry {
    std::uint32_t value;  // in this file, a digi's address
    std::uint32_t next;
};

// The labelling's temporary arrays, in shared or global memory. Index 0 is the range's first digi.
struct label_arrays {
    // indexed by digi
    std::uint32_t* labels;  // see disjoint_sets.cuh
    std::uint32_t* nexts;   // for cluster_lists.cuh; begins as end_of_list
    table_entry* entries;
    // indexed by list
    std::uint32_t* heads;
    std::uint32_t list_count;  // a power of two

    // A hash table: several keys may share a list, which only makes the search longer.
    __device__ std::uint32_t& head_for(std::uint32_t key) const {
        return heads[key & (list_count - 1)];
    }

    // The whole block calls this.
    __device__ void clear_table() const {
        for (const auto list : share_in_block(list_count)) heads[list] = end_of_list;
    }
};

// To join every pair of pixels that touch, each pixel x need look at only four neighbours:
//
//     column - 1  column
//         c                  row + 1
//         b         x
//         a         d        row - 1
//
// Neighbours that touch each other are joined by their own threads. So x need join only b or, if b
// did not fire, c and one of a and d. Choosing the partners first and joining them afterwards
// reduces divergence within a warp.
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

// Finds the digis at and next to `address` in its column. Stops early at a digi other than `self`
// with exactly that address, since the rest then do not matter. The loop has no branch, so that a
// warp's threads stay together.
__device__ inline column_view look_around(const label_arrays& arrays, std::uint32_t address,
                                          std::uint32_t self) {
    column_view seen;
    for (auto j = arrays.head_for(address / column_step); j != end_of_list;) {
        const table_entry other = arrays.entries[j];
        seen.below = other.value == address - 1 ? j : seen.below;
        seen.above = other.value == address + 1 ? j : seen.above;
        const bool is_first = (other.value == address) & (seen.level == end_of_list);
        seen.level = is_first ? j : seen.level;
        j = is_first & (j != self) ? end_of_list : other.next;
    }
    return seen;
}

__device__ inline partners choose_partners(const label_arrays& arrays, std::uint32_t i) {
    const std::uint32_t address = arrays.entries[i].value;
    const column_view own = look_around(arrays, address, i);
    const column_view left = look_around(arrays, address - column_step, i);
    // If a pixel was read out more than once, each repeat joins the first one in the list.
    if (own.level != i) return {own.level, end_of_list};
    if (left.level != end_of_list) return {left.level, end_of_list};
    const std::uint32_t below = min(own.below, left.below);
    return {min(below, left.above), max(below, left.above)};
}

// The whole block calls this. Afterwards, find_root() gives the first digi of each one's cluster.
__device__ inline void label_touching(std::span<const digi> digis, const label_arrays& arrays) {
    arrays.clear_table();
    __syncthreads();
    for (const auto i : share_in_block(digis.size())) {
        table_entry entry{address_of(digis[i]), end_of_list};
        if (entry.value != no_address)
            entry.next = atomicExch(&arrays.head_for(entry.value / column_step), i);
        arrays.entries[i] = entry;
        arrays.labels[i] = i;
        arrays.nexts[i] = end_of_list;
    }
    __syncthreads();
    for (const auto i : share_in_block(digis.size())) {
        if (arrays.entries[i].value == no_address) continue;
        const auto [first, second] = choose_partners(arrays, i);
        if (first != end_of_list) unite(arrays.labels, i, first);
        if (second != end_of_list) unite(arrays.labels, i, second);
    }
    __syncthreads();
}

}  // namespace pixeltrack::steps
