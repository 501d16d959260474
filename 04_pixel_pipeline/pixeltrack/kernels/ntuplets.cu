// Doublets to track candidates: link them, run the fishbone, and count, scan and fill the chains.
//
// Nine doublets in ten get no link, and play no further part. So only the first kernel has a thread
// for each doublet. The others have one for each link, and keep their warps full.

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/ntuplets.hpp"

namespace pixeltrack::steps {
namespace {

// Counting stops once past these, so that an absurd event ends soon.
constexpr std::uint32_t most_links = limits::links.most;
constexpr std::uint32_t most_tracks = limits::tracks.most;

// An entry in a hit's list of the linked doublets that end on it. Link l has entry 2l for its inner
// doublet and 2l + 1 for its outer one. Only a doublet's first entry joins the list.
struct alignas(8) link_end {
    std::uint32_t doublet;
    std::uint32_t next;
};
constexpr std::uint32_t not_listed = end_of_list - 1;

struct work : ntuplet_arrays {
    // by link
    link* links;
    link_end* ends;  // two each
    std::uint32_t* first_chain_in_hit;
    // by doublet
    std::uint32_t* first_link;
    std::uint32_t* longest_chain;  // 0 until it has a link
    bool* dead;                    // these two are set only for a doublet that has a link
    bool* continues;               // it leads into a living doublet
    // by hit
    std::uint32_t* first_end;
    std::uint32_t* first_chain;  // of those that end on it
};

__device__ void list_end(const work& w, std::uint32_t entry, std::uint32_t doublet,
                         std::uint32_t outer_hit) {
    const bool is_first = atomicExch(&w.longest_chain[doublet], 1U) == 0;
    w.ends[entry] = {doublet, is_first ? atomicExch(&w.first_end[outer_hit], entry) : not_listed};
    if (is_first) w.continues[doublet] = false;
}

// Two doublets that share a hit, and are aligned when seen from the side.
struct aligned_pair {
    std::uint32_t inner;
    std::uint32_t outer;
};

__device__ void link_if_on_circle(const work& w, aligned_pair pair) {
    const doublet outer = w.doublets.items[pair.outer];
    const hit* hits = w.hits.items;
    const hit& first = hits[w.doublets.items[pair.inner].inner];
    if (!on_circle_from_beam(first, hits[outer.inner], hits[outer.outer])) return;

    const std::uint32_t place = atomicAdd(w.link_count, 1U);
    if (place > most_links) atomicExch(w.link_count, most_links + 1);
    if (place >= w.link_capacity) return;
    w.links[place] = {pair.inner, atomicExch(&w.first_link[pair.outer], place)};
    list_end(w, 2 * place, pair.inner, outer.inner);
    list_end(w, 2 * place + 1, pair.outer, outer.outer);
}

// Each load here waits for the memory. Testing a few doublets before acting on any lets those
// waits overlap, so the outcomes are first collected as the bits of a word.
template <class function>
__device__ void for_each_aligned(const work& w, const rz_alignment& alignment, index_range incoming,
                                 function found) {
    constexpr std::uint32_t at_once = 8;
    for (auto first = incoming.first; first < incoming.end; first += at_once) {
        std::uint32_t aligned = 0;
        for (std::uint32_t n = 0; n < at_once; ++n) {
            const rz_point point = w.doublets.items[min(first + n, incoming.end - 1)].inner_point;
            aligned |= (alignment.holds_for(point) && first + n < incoming.end ? 1U : 0U) << n;
        }
        for (; aligned != 0; aligned &= aligned - 1) found(first + __ffs(aligned) - 1);
    }
}

// A block works like a sieve. Of its doublets, two in five have any that lead into them; of those
// pairs, one in fifty is aligned. It gathers the survivors of each stage in shared memory, so that
// the next stage runs in full warps.
constexpr std::uint32_t doublets_per_block = 2 * block_size;

__global__ void __launch_bounds__(block_size) link_doublets(work w) {
    __shared__ std::uint32_t outers[doublets_per_block];
    __shared__ aligned_pair pairs[doublets_per_block];
    __shared__ std::uint32_t outer_count;
    __shared__ std::uint32_t pair_count;
    const std::uint32_t first = blockIdx.x * doublets_per_block;
    const std::uint32_t end = min(first + doublets_per_block, w.doublets.range().end);
    if (first >= end) return;

    if (threadIdx.x == 0) outer_count = pair_count = 0;
    __syncthreads();
    for (auto i = first + threadIdx.x; i < end; i += block_size) {
        w.first_link[i] = end_of_list;
        const index_range incoming = w.ending_on[w.doublets.items[i].inner];
        if (incoming.size() > 0) outers[atomicAdd(&outer_count, 1U)] = i;
    }
    __syncthreads();
    for (auto n = threadIdx.x; n < outer_count; n += block_size) {
        const doublet outer = w.doublets.items[outers[n]];
        const rz_alignment alignment(w.hits.items[outer.inner], w.hits.items[outer.outer]);
        for_each_aligned(w, alignment, w.ending_on[outer.inner], [&](std::uint32_t inner) {
            const std::uint32_t place = atomicAdd(&pair_count, 1U);
            if (place < doublets_per_block) {
                pairs[place] = {inner, outers[n]};
            } else {
                link_if_on_circle(w, {inner, outers[n]});  // no room to put it off
            }
        });
    }
    __syncthreads();
    for (auto n = threadIdx.x; n < min(pair_count, doublets_per_block); n += block_size) {
        link_if_on_circle(w, pairs[n]);
    }
}

// If the links did not fit, the batch will be run again, and there is no point in going on.
__device__ std::uint32_t stored_link_count(const work& w) {
    return *w.link_count <= w.link_capacity ? *w.link_count : 0;
}

__global__ void run_fishbone(work w) {
    for (const auto entry : my_share({0, 2 * stored_link_count(w)})) {
        if (w.ends[entry].next == not_listed) continue;
        const std::uint32_t i = w.ends[entry].doublet;
        const doublet self = w.doublets.items[i];
        bool dead = false;
        for (auto e = w.first_end[self.outer]; e != end_of_list && !dead;) {
            const auto [other, next] = w.ends[e];
            dead = other != i && made_redundant_by(self, w.doublets.items[other], w.hits.items);
            e = next;
        }
        w.dead[i] = dead;
        if (dead) continue;
        for (auto l = w.first_link[i]; l != end_of_list; l = w.links[l].next) {
            w.continues[w.links[l].inner_doublet] = true;
        }
    }
}

__device__ doublet_graph graph_of(const work& w) {
    return {w.hits.items, w.doublets.items, w.first_link, w.links, w.dead};
}

// The doublet whose chains link l's thread follows, or end_of_list. Of all the links into a
// doublet, the head of its list speaks for it.
__device__ std::uint32_t last_doublet_for(const work& w, std::uint32_t l) {
    const std::uint32_t i = w.ends[2 * l + 1].doublet;
    return w.first_link[i] == l && !w.dead[i] && !w.continues[i] ? i : end_of_list;
}

// Chains are counted by their last hit. That spreads the atomics over many addresses, and the scan
// then groups the tracks by event, since the hits are.
__global__ void count_chains(work w) {
    for (const auto l : my_share({0, stored_link_count(w)})) {
        const std::uint32_t last = last_doublet_for(w, l);
        if (last == end_of_list) continue;
        std::uint32_t* total = &w.first_chain[w.doublets.items[last].outer];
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
        const std::uint32_t last = last_doublet_for(w, l);
        if (last == end_of_list) continue;
        const std::uint32_t last_hit = w.doublets.items[last].outer;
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
    const std::size_t doublet_room = arrays.doublets.capacity;
    const std::size_t hit_slots = arrays.hits.capacity + 1;
    const work w{arrays,
                 context.scratch<link>("links", link_room),
                 context.scratch<link_end>("link ends", 2 * link_room),
                 context.scratch<std::uint32_t>("first chain of link", link_room),
                 context.scratch<std::uint32_t>("first link of doublet", doublet_room),
                 context.filled_scratch<std::uint32_t>("longest chain of doublet", doublet_room, 0),
                 context.scratch<bool>("doublet is dead", doublet_room),
                 context.scratch<bool>("doublet continues", doublet_room),
                 context.filled_scratch<std::uint32_t>("first link end of hit", hit_slots, 0xFF),
                 context.filled_scratch<std::uint32_t>("first chain of hit", hit_slots, 0)};

    const unsigned over_links = link_room / block_size + 1;
    cudaStream_t stream = context.stream();
    link_doublets<<<doublet_room / doublets_per_block + 1, block_size, 0, stream>>>(w);
    run_fishbone<<<over_links, block_size, 0, stream>>>(w);
    count_chains<<<over_links, block_size, 0, stream>>>(w);
    exclusive_scan(w.first_chain, hit_slots, "chain scan", context);
    fill_tracks<<<over_links, block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the n-tuplet search");
}

}  // namespace pixeltrack::steps
