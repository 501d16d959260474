// The first part of clusters.cu: one block finds which of some digis touch.
//
// The digis are threaded onto linked lists by column. A thread joins a list with one atomicExch on
// its head, so no list has to be counted or sorted.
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

struct alignas(8) column_entry {
    std::uint32_t address;
    std::uint32_t next;
};

// Room to work in, in shared or in global memory. Indices count from the first of the digis.
struct label_sheet {
    // by digi
    std::uint32_t* labels;  // see disjoint_sets.cuh
    column_entry* entries;
    // by list
    std::uint32_t* heads;
    std::uint32_t list_count;  // a power of two

    // A few columns share a list. That costs time only.
    __device__ std::uint32_t& head_for(std::uint32_t address) const {
        return heads[address / column_step & (list_count - 1)];
    }
};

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

// Stops at a digi with that very address, other than `self`, since the others then do not matter.
__device__ inline column_view look_around(const label_sheet& sheet, std::uint32_t address,
                                          std::uint32_t self) {
    column_view seen;
    for (auto j = sheet.head_for(address); j != end_of_list;) {
        const column_entry other = sheet.entries[j];
        if (other.address == address - 1) seen.below = j;
        if (other.address == address + 1) seen.above = j;
        if (other.address == address) {
            if (seen.level == end_of_list) seen.level = j;
            if (seen.level != self) break;
        }
        j = other.next;
    }
    return seen;
}

__device__ inline partners choose_partners(const label_sheet& sheet, std::uint32_t i) {
    const std::uint32_t address = sheet.entries[i].address;
    const column_view own = look_around(sheet, address, i);
    const column_view left = look_around(sheet, address - column_step, i);
    // Of several readings of one pixel, the first in the list stands for all.
    if (own.level != i) return {own.level, end_of_list};
    if (left.level != end_of_list) return {left.level, end_of_list};
    const std::uint32_t below = min(own.below, left.below);
    return {min(below, left.above), max(below, left.above)};
}

// The whole block calls this. Afterwards, find_root() gives the first digi of each one's cluster.
__device__ inline void label_touching(std::span<const digi> digis, const label_sheet& sheet) {
    for (const auto list : share_in_block(sheet.list_count)) sheet.heads[list] = end_of_list;
    __syncthreads();
    for (const auto i : share_in_block(digis.size())) {
        column_entry entry{address_of(digis[i]), end_of_list};
        if (entry.address != no_address) entry.next = atomicExch(&sheet.head_for(entry.address), i);
        sheet.entries[i] = entry;
        sheet.labels[i] = i;
    }
    __syncthreads();
    for (const auto i : share_in_block(digis.size())) {
        if (sheet.entries[i].address == no_address) continue;
        const auto [first, second] = choose_partners(sheet, i);
        if (first != end_of_list) unite(sheet.labels, i, first);
        if (second != end_of_list) unite(sheet.labels, i, second);
    }
    __syncthreads();
}

}  // namespace pixeltrack::steps
