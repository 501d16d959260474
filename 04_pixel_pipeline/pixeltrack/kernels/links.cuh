// The first part of ntuplets.cu: finds the linked pairs of doublets, and builds a graph of them.
//
// Nine doublets in ten have no link. The others are copied to a small array of nodes, which stays
// in the cache while later kernels traverse the graph.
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

// Link l reserves node 2l for its inner doublet, and node 2l + 1 for its outer one. A doublet with
// several links uses whichever of its nodes is offered first, and the others are marked `vacant`.
struct link_arrays : ntuplet_arrays {
    std::uint32_t* node_of;  // by doublet; begins as end_of_list
    // indexed by link
    aligned_pair* linked_pairs;
    link* links;  // these hold indices of nodes, not of doublets
    std::uint32_t* outer_nodes;
    // indexed by node
    doublet* nodes;
    std::uint32_t* first_link;  // begins as end_of_list
    std::uint32_t* next_node;   // the next that ends on the same hit, or `vacant`
    bool* continues;            // it has an outer neighbour that the fishbone kept
    // indexed by hit
    std::uint32_t* first_node;   // the first that ends on it; begins as end_of_list
    std::uint32_t* first_chain;  // the index in `tracks` of the first chain that ends on it
};

constexpr std::uint32_t vacant = end_of_list - 1;

// The count saturates just above this, so that an impossibly large event is refused quickly.
constexpr std::uint32_t most_links = limits::links.most;

// Makes `place` the node of doublet `index`, unless that has one already. Returns its node.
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
    a.first_link[2 * l] = a.first_link[2 * l + 1] = end_of_list;
}

// If the links did not fit, the batch will be run again, and there is no point in going on.
__device__ inline std::uint32_t stored_link_count(const link_arrays& a) {
    return *a.link_count <= a.link_capacity ? *a.link_count : 0;
}

// This is a kernel of its own because each of its atomics depends on the one before. Inside
// link_doublets, a whole block would wait for the few threads that found a link.
static __global__ void build_graph(link_arrays a) {
    for (const auto l : my_share({0, stored_link_count(a)})) {
        const aligned_pair pair = a.linked_pairs[l];
        const std::uint32_t inner_node = offer_place(a, 2 * l, pair.inner);
        const std::uint32_t outer_node = offer_place(a, 2 * l + 1, pair.outer);
        a.outer_nodes[l] = outer_node;
        a.links[l] = {inner_node, atomicExch(&a.first_link[outer_node], l)};
    }
}

// Each thread of a block loads one doublet, which must be tested against every doublet that ends on
// its inner hit. There may be none of those or hundreds, and a warp is as slow as its busiest
// thread. To balance the load, the block splits the tests into groups of at most tests_per_group,
// and queues them in shared memory. Teams of threads then take one group at a time. A team's
// threads read neighbouring doublets, so their loads are coalesced.
constexpr std::uint32_t link_block_size = 256;
constexpr std::uint32_t link_team_size = 4;
constexpr std::uint32_t tests_per_thread = 4;
constexpr std::uint32_t tests_per_group = link_team_size * tests_per_thread;
constexpr std::uint32_t group_capacity = 2 * link_block_size;

struct alignas(8) test_group {
    std::uint32_t first_inner;
    std::uint16_t size;
    std::uint16_t owner;  // the thread whose doublet is the outer one
};

struct link_queues {
    rz_alignment alignments[link_block_size];  // by owner
    test_group groups[group_capacity];
    aligned_pair pairs[link_block_size];
    std::uint32_t group_count;
    std::uint32_t pair_count;
};

// Queues as many of the tests against `incoming` as fit, and returns the range that is left.
__device__ inline index_range queue_groups(link_queues& queues, index_range incoming) {
    if (incoming.size() == 0) return incoming;
    const std::uint32_t wanted = (incoming.size() + tests_per_group - 1) / tests_per_group;
    auto place = atomicAdd(&queues.group_count, wanted);
    for (; incoming.size() > 0 && place < group_capacity; ++place) {
        const std::uint16_t size = min(incoming.size(), tests_per_group);
        queues.groups[place] = {incoming.first, size, static_cast<std::uint16_t>(threadIdx.x)};
        incoming.first += size;
    }
    return incoming;
}

// Only one pair in fifty passes the alignment test. Those are queued, so that the costly circle
// test can run later in full warps.
__device__ inline void queue_circle_test(const link_arrays& a, link_queues& queues,
                                         aligned_pair pair) {
    const std::uint32_t place = atomicAdd(&queues.pair_count, 1U);
    if (place < link_block_size) {
        queues.pairs[place] = pair;
    } else {
        link_if_on_circle(a, pair);  // the queue is full
    }
}

// Doing all the tests before acting on any lets the latencies of their loads overlap. So the
// results are first collected as the bits of `aligned`.
__device__ inline void test_alignments(const link_arrays& a, link_queues& queues,
                                       test_group group) {
    const rz_alignment alignment = queues.alignments[group.owner];
    const std::uint32_t member = threadIdx.x % link_team_size;
    std::uint32_t aligned = 0;
    for (std::uint32_t turn = 0; turn < tests_per_thread; ++turn) {
        const std::uint32_t n = turn * link_team_size + member;
        const doublet& inner = a.doublets.items[group.first_inner + min(n, group.size - 1U)];
        aligned |= (alignment.holds_for(inner.inner_point) && n < group.size ? 1U : 0U) << n;
    }
    const std::uint32_t outer = blockIdx.x * link_block_size + group.owner;
    for (; aligned != 0; aligned &= aligned - 1) {
        queue_circle_test(a, queues, {group.first_inner + __ffs(aligned) - 1, outer});
    }
}

static __global__ void __launch_bounds__(link_block_size) link_doublets(link_arrays a) {
    __shared__ link_queues queues;
    // This kernel sets up the arrays of the later ones as it goes, which saves launching fills.
    for (const auto i : my_share({0, a.hits.capacity + 1})) {
        a.first_node[i] = end_of_list;
        a.first_chain[i] = 0;
    }
    const std::uint32_t first = blockIdx.x * link_block_size;
    const std::uint32_t doublet_count = a.doublets.range().end;
    if (first >= doublet_count) return;

    index_range incoming;
    if (first + threadIdx.x < doublet_count) {
        const doublet own = a.doublets.items[first + threadIdx.x];
        a.node_of[first + threadIdx.x] = end_of_list;
        incoming = a.ending_on[own.inner];
        if (incoming.size() > 0) {
            queues.alignments[threadIdx.x] = {a.hits.items[own.inner], a.hits.items[own.outer]};
        }
    }

    // One round is nearly always enough. The barrier in the condition also ends the previous round.
    if (threadIdx.x == 0) queues.pair_count = 0;
    while (__syncthreads_or(incoming.size() > 0) != 0) {
        if (threadIdx.x == 0) queues.group_count = 0;
        __syncthreads();
        incoming = queue_groups(queues, incoming);
        __syncthreads();
        const std::uint32_t queued = min(queues.group_count, group_capacity);
        constexpr std::uint32_t team_count = link_block_size / link_team_size;
        for (auto n = threadIdx.x / link_team_size; n < queued; n += team_count) {
            test_alignments(a, queues, queues.groups[n]);
        }
    }
    if (threadIdx.x < queues.pair_count) link_if_on_circle(a, queues.pairs[threadIdx.x]);
}

}  // namespace pixeltrack::steps
