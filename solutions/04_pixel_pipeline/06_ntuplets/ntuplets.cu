// Link the doublets that continue one another, and make a track candidate of every chain.

#include "doublet_web.cuh"

namespace pixeltrack::steps {

// You are given, in ntuplet_arrays (a):
//   hits.items, doublets.items   a doublet has the indices of its `inner` and `outer` hit
//   doublets.range()             for kernels: the indices of all doublets, as my_share() takes them
//   ending_on[h]                 `first` and `end` of the doublets whose outer hit is h
//   link_count, link_capacity    count every link, from zero; web.links has room for so many
//
// The physics is written:
//   rz_alignment(middle, last).holds_for(first_doublet.inner_point)   straight, seen from the side
//   on_circle_from_beam(first, middle, last)                          all three are hits

// --- Part 1: links. Doublet i has a list of the doublets that lead into it. web.first_link[i] is
// the list's head in web.links, each link is {inner_doublet, next}, and end_of_list ends it. ---

// BEGIN your code
static __global__ void link_doublets(ntuplet_arrays a, doublet_web web) {
    for (const auto i : my_share(a.doublets.range())) {
        const hit& middle = a.hits.items[a.doublets.items[i].inner];
        const hit& last = a.hits.items[a.doublets.items[i].outer];
        const rz_alignment alignment(middle, last);
        const index_range incoming = a.ending_on[a.doublets.items[i].inner];

        // Only this thread adds to this list, so only claiming a place needs an atomic.
        std::uint32_t head = end_of_list;
        for (auto j = incoming.first; j < incoming.end; ++j) {
            const doublet before = a.doublets.items[j];
            if (!alignment.holds_for(before.inner_point)) continue;
            if (!on_circle_from_beam(a.hits.items[before.inner], middle, last)) continue;
            const std::uint32_t place = atomicAdd(a.link_count, 1U);
            if (place >= a.link_capacity) continue;
            web.links[place] = {j, head};
            head = place;
        }
        web.first_link[i] = head;
    }
}
// END your code

// --- Part 2: chains. These are ready once prune() has run:
//   web.ends_chains(i)                         doublet i is the outermost of some chains
//   for_each_chain(web.graph(a), i, visit)     calls visit(path) for each, while it returns true
//   make_track(web.graph(a), path, web.longest, a.hits.starts[event])   the track of a chain
// The doublets of all events are mixed, so their grid has one row and this_event() is of no use:
// hit h is of event a.hits.event_of(h). Fill in a.tracks: its `starts`, which begin as
// event_count + 1 zeros, and its `items`, if they all fit in `capacity`. ---

// BEGIN your code
// Counts each event's chains in tracks.starts, and notes where in its event a doublet's begin.
static __global__ void count_chains(ntuplet_arrays a, doublet_web web, std::uint32_t* places) {
    for (const auto i : my_share(a.doublets.range())) {
        if (!web.ends_chains(i)) continue;
        std::uint32_t count = 0;
        for_each_chain(web.graph(a), i, [&](const chain&) {
            ++count;
            return true;
        });
        places[i] = atomicAdd(&a.tracks.starts[a.hits.event_of(a.doublets.items[i].outer)], count);
    }
}

static __global__ void fill_tracks(ntuplet_arrays a, doublet_web web, const std::uint32_t* places) {
    if (a.tracks.starts[a.tracks.event_count] > a.tracks.capacity) return;
    for (const auto i : my_share(a.doublets.range())) {
        if (!web.ends_chains(i)) continue;
        const std::uint32_t event = a.hits.event_of(a.doublets.items[i].outer);
        std::uint32_t place = a.tracks.starts[event] + places[i];
        for_each_chain(web.graph(a), i, [&](const chain& path) {
            a.tracks.items[place++] =
                make_track(web.graph(a), path, web.longest, a.hits.starts[event]);
            return true;
        });
    }
}

static void grow_chains(const ntuplet_arrays& arrays, const doublet_web& web,
                        step_context& context) {
    auto* places = context.scratch<std::uint32_t>("place in event", arrays.doublets.capacity);
    count_chains<<<grid_over(arrays.doublets), block_size, 0, context.stream()>>>(arrays, web,
                                                                                  places);
    exclusive_scan(arrays.tracks.starts, arrays.tracks.event_count + 1, "track scan", context);
    fill_tracks<<<grid_over(arrays.doublets), block_size, 0, context.stream()>>>(arrays, web,
                                                                                 places);
}
// END your code

void find_ntuplets(const ntuplet_arrays& arrays, step_context& context) {
    const doublet_web web = empty_web(arrays, context);
    link_doublets<<<grid_over(arrays.doublets), block_size, 0, context.stream()>>>(arrays, web);
    prune(arrays, web, context);
    grow_chains(arrays, web, context);
    check(cudaGetLastError());
}

}  // namespace pixeltrack::steps
