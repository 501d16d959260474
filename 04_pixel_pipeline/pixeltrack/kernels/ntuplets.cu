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

// Counting stops once past these, so that an absurd event ends soon and no count wraps round.
constexpr std::uint32_t most_links = limits::links.most;
constexpr std::uint32_t most_tracks = limits::tracks.most;

// An entry in a hit's list of the linked doublets that end on it. Link l adds entry 2l for its
// inner doublet and 2l + 1 for its outer one, so a doublet with several links is listed that often.
struct alignas(8) link_end {
    std::uint32_t doublet;
    std::uint32_t next;
};

struct work : ntuplet_arrays {
    // by link
    link* links;
    link_end* ends;  // two each
    std::uint32_t* first_chain_in_hit;
    // by doublet; but for first_link, they are set only for those that have a link
    std::uint32_t* first_link;
    std::uint32_t* longest_chain;
    bool* dead;
    bool* continues;  // it leads into a living doublet
    // by hit
    std::uint32_t* first_end;
    std::uint32_t* first_chain;  // of those that end on it
};

__device__ void list_end(const work& w, std::uint32_t entry, std::uint32_t doublet,
                         std::uint32_t outer_hit) {
    w.ends[entry] = {doublet, atomicExch(&w.first_end[outer_hit], entry)};
    w.longest_chain[doublet] = 0;
    w.continues[doublet] = false;
}

// Returns the head of the list of links that lead into doublet `outer`.
__device__ std::uint32_t add_links_into(const work& w, std::uint32_t outer) {
    const doublet self = w.doublets.items[outer];
    const index_range incoming{w.first_doublet[self.inner], w.first_doublet[self.inner + 1]};
    std::uint32_t head = end_of_list;
    if (incoming.size() == 0) return head;
    const hit& middle = w.hits.items[self.inner];
    const hit& last = w.hits.items[self.outer];
    const rz_alignment alignment(middle, last);

    // One candidate in fifty passes the cheap test. Were the costly one made on the spot, the whole
    // warp would wait each time, so those that pass are first collected as bits of a word.
    for (auto base = incoming.first; base < incoming.end; base += 32) {
        const std::uint32_t count = min(32U, incoming.end - base);
        std::uint32_t aligned = 0;
        for (std::uint32_t n = 0; n < count; ++n) {
            if (alignment.holds_for(w.doublets.items[base + n].inner_point)) aligned |= 1U << n;
        }
        for (; aligned != 0; aligned &= aligned - 1) {
            const std::uint32_t inner = base + __ffs(aligned) - 1;
            const hit& first = w.hits.items[w.doublets.items[inner].inner];
            if (!on_circle_from_beam(first, middle, last)) continue;

            const std::uint32_t place = atomicAdd(w.link_count, 1U);
            if (place >= most_links) return head;
            if (place >= w.link_capacity) continue;
            w.links[place] = {inner, head};
            head = place;
            list_end(w, 2 * place, inner, self.inner);
            list_end(w, 2 * place + 1, outer, self.outer);
        }
    }
    return head;
}

__global__ void link_doublets(work w) {
    for (const auto i : my_share(w.doublets)) w.first_link[i] = add_links_into(w, i);
}

// If the links did not fit, the batch will be run again, and there is no point in going on.
__device__ std::uint32_t stored_link_count(const work& w) {
    return *w.link_count <= w.link_capacity ? *w.link_count : 0;
}

__global__ void run_fishbone(work w) {
    for (const auto entry : my_share({0, 2 * stored_link_count(w)})) {
        const std::uint32_t i = w.ends[entry].doublet;
        const doublet self = w.doublets.items[i];
        bool dead = false;
        for (auto e = w.first_end[self.outer]; e != end_of_list && !dead; e = w.ends[e].next) {
            dead = made_redundant_by(self, w.doublets.items[w.ends[e].doublet], w.hits.items);
        }
        w.dead[i] = dead;
        if (!dead && entry % 2 == 1) w.continues[w.ends[entry - 1].doublet] = true;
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
        w.first_chain_in_hit[l] = atomicAdd(total, count);
        // Once too many, always too many: this undoes any wrapping round.
        if (w.first_chain_in_hit[l] + count > most_tracks) atomicExch(total, most_tracks + 1);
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
                 context.scratch<std::uint32_t>("longest chain of doublet", doublet_room),
                 context.scratch<bool>("doublet is dead", doublet_room),
                 context.scratch<bool>("doublet continues", doublet_room),
                 context.filled_scratch<std::uint32_t>("first link end of hit", hit_slots, 0xFF),
                 context.filled_scratch<std::uint32_t>("first chain of hit", hit_slots, 0)};

    const unsigned over_links = link_room / block_size + 1;
    cudaStream_t stream = context.stream();
    link_doublets<<<grid_over(arrays.doublets), block_size, 0, stream>>>(w);
    run_fishbone<<<over_links, block_size, 0, stream>>>(w);
    count_chains<<<over_links, block_size, 0, stream>>>(w);
    exclusive_scan(w.first_chain, hit_slots, "chain scan", context);
    fill_tracks<<<over_links, block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the n-tuplet search");
}

}  // namespace pixeltrack::steps
