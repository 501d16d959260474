// Doublets to track candidates: link the doublets, remove duplicates with the fishbone, and store
// the chains (count, scan, fill).
//
// Only link_doublets has a thread for each doublet. Most doublets have no link, so the other
// kernels have a thread for each link or each node, which leaves few threads of a warp idle.

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/links.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/ntuplets.hpp"

namespace pixeltrack::steps {
namespace {

// The count saturates just above this, so that an impossibly large event is refused quickly.
constexpr std::uint32_t most_tracks = limits::tracks.most;

struct work : link_arrays {
    // indexed by link
    std::uint32_t* first_chain_in_hit;
    // indexed by node
    std::uint32_t* longest_chain;
    bool* dead;
    bool* may_start;
};

__global__ void run_fishbone(work w) {
    for (const auto i : my_share({0, 2 * stored_link_count(w)})) {
        w.longest_chain[i] = 0;
        if (w.next_node[i] == vacant) continue;
        const doublet self = w.nodes[i];
        w.may_start[i] = may_start_track(w.hits.items[self.inner]);
        bool dead = false;
        for (auto j = w.first_node[self.outer]; j != end_of_list && !dead;) {
            const std::uint32_t next = w.next_node[j];  // early, so that the loads overlap
            dead = j != i && made_redundant_by(self, w.nodes[j], w.hits.items);
            j = next;
        }
        w.dead[i] = dead;
        if (dead) continue;
        for (auto l = w.first_link[i]; l != end_of_list; l = w.links[l].next) {
            w.continues[w.links[l].inner_doublet] = true;
        }
    }
}

// A thread that follows a chain waits for each load in turn. This saves it one at each step.
struct node_graph : doublet_graph {
    const bool* may_start;
};

__device__ bool may_start_with(const node_graph& graph, std::uint32_t node) {
    return graph.may_start[node];
}

__device__ node_graph graph_of(const work& w) {
    return {{w.hits.items, w.nodes, w.first_link, w.links, w.dead}, w.may_start};
}

// The node whose chains link l's thread follows, or end_of_list. A node may have several links, and
// only the thread of the first in its list does this.
__device__ std::uint32_t last_node_for(const work& w, std::uint32_t l) {
    const std::uint32_t i = w.outer_nodes[l];
    return w.first_link[i] == l && !w.dead[i] && !w.continues[i] ? i : end_of_list;
}

// Counts the chains for each outermost hit, not for each event, so that few atomics collide. The
// hits are grouped by event, so the prefix sum groups the tracks by event too.
__global__ void count_chains(work w) {
    for (const auto l : my_share({0, stored_link_count(w)})) {
        const std::uint32_t last = last_node_for(w, l);
        if (last == end_of_list) continue;
        std::uint32_t* total = &w.first_chain[w.nodes[last].outer];
        std::uint32_t count = 0;
        for_each_chain(graph_of(w), last, [&](const chain& path) {
            for (int i = 0; i < path.doublet_count; ++i) {
                atomicMax(&w.longest_chain[path.doublets[i]], unsigned(path.doublet_count));
            }
            return ++count <= most_tracks;
        });
        w.first_chain_in_hit[l] = add_up_to(total, count, most_tracks);
    }
}

__global__ void fill_tracks(work w) {
    for (const auto event : my_share({0, w.tracks.event_count})) {
        w.tracks.starts[event + 1] = w.first_chain[w.hits.range(event).end];
    }
    if (w.first_chain[w.hits.capacity] > w.tracks.capacity) return;

    for (const auto l : my_share({0, stored_link_count(w)})) {
        const std::uint32_t last = last_node_for(w, l);
        if (last == end_of_list) continue;
        const std::uint32_t last_hit = w.nodes[last].outer;
        const std::uint32_t first_hit = w.hits.starts[w.hits.event_of(last_hit)];
        track* next = w.tracks.items + w.first_chain[last_hit] + w.first_chain_in_hit[l];
        for_each_chain(graph_of(w), last, [&](const chain& path) {
            *next++ = make_track(graph_of(w), path, w.longest_chain, first_hit);
            return true;
        });
    }
}

}  // namespace

void find_ntuplets(const ntuplet_arrays& arrays, step_context& context) {
    const std::size_t link_room = arrays.link_capacity;
    const std::size_t node_room = 2 * link_room;
    const std::size_t doublet_room = arrays.doublets.capacity;
    const std::size_t hit_slots = arrays.hits.capacity + 1;
    const link_arrays graph{arrays,
                            context.scratch<std::uint32_t>("node of doublet", doublet_room),
                            context.scratch<aligned_pair>("linked pairs", link_room),
                            context.scratch<link>("links", link_room),
                            context.scratch<std::uint32_t>("outer node of link", link_room),
                            context.scratch<doublet>("nodes", node_room),
                            context.scratch<std::uint32_t>("first link of node", node_room),
                            context.scratch<std::uint32_t>("next node", node_room),
                            context.scratch<bool>("node continues", node_room),
                            context.scratch<std::uint32_t>("first node of hit", hit_slots),
                            context.scratch<std::uint32_t>("first chain of hit", hit_slots)};
    const work w{graph, context.scratch<std::uint32_t>("first chain of link", link_room),
                 context.scratch<std::uint32_t>("longest chain of node", node_room),
                 context.scratch<bool>("node is dead", node_room),
                 context.scratch<bool>("node may start a track", node_room)};

    const unsigned over_links = link_room / block_size + 1;
    cudaStream_t stream = context.stream();
    link_doublets<<<doublet_room / link_block_size + 1, link_block_size, 0, stream>>>(graph);
    build_graph<<<over_links, block_size, 0, stream>>>(graph);
    run_fishbone<<<2 * over_links, block_size, 0, stream>>>(w);
    count_chains<<<over_links, block_size, 0, stream>>>(w);
    exclusive_scan(w.first_chain, hit_slots, "chain scan", context);
    fill_tracks<<<over_links, block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the n-tuplet search");
}

}  // namespace pixeltrack::steps
