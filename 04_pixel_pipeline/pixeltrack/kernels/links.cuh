// The first part of ntuplets.cu: finds the pairs of doublets that link, and builds their graph.
//
// Nine doublets in ten get no link. The tenth is copied into a small array of nodes, so that the
// kernels that walk the graph find it in the cache.
#pragma once

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/ntuplets.hpp"

namespace pixeltrack::steps {

// Two doublets that share a hit, and are aligned when seen from the side.
struct alignas(8) aligned_pair {
    std::uint32_t inner;
    std::uint32_t outer;
};

// Link l offers place 2l in the array of nodes to its inner doublet, and 2l + 1 to its outer one.
// A doublet takes the first place that it is offered, and leaves the later ones vacant.
struct link_arrays : ntuplet_arrays {
    std::uint32_t* node_of;  // by doublet; begins as end_of_list
    // by link
    aligned_pair* linked_pairs;
    link* links;  // these name nodes, and not the doublets that they came from
    std::uint32_t* outer_nodes;
    // by node
    doublet* nodes;
    std::uint32_t* first_link;  // begins as end_of_list
    std::uint32_t* next_node;   // that ends on the same hit, or `vacant`
    bool* continues;            // it leads into a living node; false until the fishbone
    // by hit
    std::uint32_t* first_node;  // that ends on it; begins as end_of_list
};

constexpr std::uint32_t vacant = end_of_list - 1;

// Counting stops once past this, so that an absurd event ends soon.
constexpr std::uint32_t most_links = limits::links.most;

// Returns the doublet's node.
__device__ inline std::uint32_t offer_place(const link_arrays& a, std::uint32_t place,
                                            std::uint32_t index) {
    const doublet value = a.doublets.items[index];
    const std::uint32_t earlier = atomicCAS(&a.node_of[index], end_of_list, place);
    if (earlier != end_of_list) {
        a.next_node[place] = vacant;
        return earlier;
    }
    a.nodes[place] = value;
    a.continues[place] = false;
    a.next_node[place] = atomicExch(&a.first_node[value.outer], place);
    return place;
}

__device__ inline void link_if_on_circle(const link_arrays& a, aligned_pair pair) {
    const doublet inner = a.doublets.items[pair.inner];
    const doublet outer = a.doublets.items[pair.outer];
    const hit* hits = a.hits.items;
    if (!on_circle_from_beam(hits[inner.inner], hits[outer.inner], hits[outer.outer])) return;

    const std::uint32_t l = atomicAdd(a.link_count, 1U);
    if (l > most_links) atomicExch(a.link_count, most_links + 1);
    if (l >= a.link_capacity) return;
    a.linked_pairs[l] = pair;
}

// If the links did not fit, the batch will be run again, and there is no point in going on.
__device__ inline std::uint32_t stored_link_count(const link_arrays& a) {
    return *a.link_count <= a.link_capacity ? *a.link_count : 0;
}

// Each of these atomics waits for the one before. In the kernel that finds the links, a whole block
// would wait for the few threads that have one.
static __global__ void build_graph(link_arrays a) {
    for (const auto l : my_share({0, stored_link_count(a)})) {
        const aligned_pair pair = a.linked_pairs[l];
        const std::uint32_t inner_node = offer_place(a, 2 * l, pair.inner);
        const std::uint32_t outer_node = offer_place(a, 2 * l + 1, pair.outer);
        a.outer_nodes[l] = outer_node;
        a.links[l] = {inner_node, atomicExch(&a.first_link[outer_node], l)};
    }
}

// A block takes a doublet for each thread, to test against all those that lead into it. There may
// be none of them or hundreds, and a warp is as slow as its busiest thread. So the block cuts the
// tests into equal chores, and deals those out to teams of threads, which read neighbouring
// doublets.
constexpr std::uint32_t link_block_size = 256;
constexpr std::uint32_t link_team_size = 4;
constexpr std::uint32_t tests_per_thread = 4;
constexpr std::uint32_t tests_per_chore = link_team_size * tests_per_thread;
constexpr std::uint32_t chore_room = 2 * link_block_size;

struct alignas(8) chore {
    std::uint32_t first_inner;
    std::uint16_t size;
    std::uint16_t owner;  // the thread whose doublet is the outer one
};

struct link_board {
    rz_alignment alignments[link_block_size];  // by owner
    chore chores[chore_room];
    aligned_pair pairs[link_block_size];
    std::uint32_t chore_count;
    std::uint32_t pair_count;
};

// Posts as much of `incoming` as there is room for, and returns the rest.
__device__ inline index_range post_chores(link_board& board, index_range incoming) {
    if (incoming.size() == 0) return incoming;
    const std::uint32_t wanted = (incoming.size() + tests_per_chore - 1) / tests_per_chore;
    auto place = atomicAdd(&board.chore_count, wanted);
    for (; incoming.size() > 0 && place < chore_room; ++place) {
        const std::uint16_t size = min(incoming.size(), tests_per_chore);
        board.chores[place] = {incoming.first, size, static_cast<std::uint16_t>(threadIdx.x)};
        incoming.first += size;
    }
    return incoming;
}

// One pair in fifty is aligned. They are put off until the block has enough to fill a warp.
__device__ inline void put_off(const link_arrays& a, link_board& board, aligned_pair pair) {
    const std::uint32_t place = atomicAdd(&board.pair_count, 1U);
    if (place < link_block_size) {
        board.pairs[place] = pair;
    } else {
        link_if_on_circle(a, pair);  // no room
    }
}

// Each load waits for the memory. Making every test before acting on any lets those waits overlap,
// so the outcomes are first collected as the bits of a word.
__device__ inline void do_chore(const link_arrays& a, link_board& board, chore task) {
    const rz_alignment alignment = board.alignments[task.owner];
    const std::uint32_t member = threadIdx.x % link_team_size;
    std::uint32_t aligned = 0;
    for (std::uint32_t turn = 0; turn < tests_per_thread; ++turn) {
        const std::uint32_t n = turn * link_team_size + member;
        const doublet& inner = a.doublets.items[task.first_inner + min(n, task.size - 1U)];
        aligned |= (alignment.holds_for(inner.inner_point) && n < task.size ? 1U : 0U) << n;
    }
    const std::uint32_t outer = blockIdx.x * link_block_size + task.owner;
    for (; aligned != 0; aligned &= aligned - 1) {
        put_off(a, board, {task.first_inner + __ffs(aligned) - 1, outer});
    }
}

static __global__ void __launch_bounds__(link_block_size) link_doublets(link_arrays a) {
    __shared__ link_board board;
    const std::uint32_t first = blockIdx.x * link_block_size;
    const std::uint32_t doublet_count = a.doublets.range().end;
    if (first >= doublet_count) return;

    index_range incoming;
    if (first + threadIdx.x < doublet_count) {
        const doublet own = a.doublets.items[first + threadIdx.x];
        incoming = a.ending_on[own.inner];
        if (incoming.size() > 0) {
            board.alignments[threadIdx.x] = {a.hits.items[own.inner], a.hits.items[own.outer]};
        }
    }

    // One round is nearly always enough. The barrier at its head also ends the round before.
    if (threadIdx.x == 0) board.pair_count = 0;
    while (__syncthreads_or(incoming.size() > 0) != 0) {
        if (threadIdx.x == 0) board.chore_count = 0;
        __syncthreads();
        incoming = post_chores(board, incoming);
        __syncthreads();
        const std::uint32_t posted = min(board.chore_count, chore_room);
        constexpr std::uint32_t team_count = link_block_size / link_team_size;
        for (auto n = threadIdx.x / link_team_size; n < posted; n += team_count) {
            do_chore(a, board, board.chores[n]);
        }
    }
    if (threadIdx.x < board.pair_count) link_if_on_circle(a, board.pairs[threadIdx.x]);
}

}  // namespace pixeltrack::steps
