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
        // TODO: list every doublet that ends where this one starts, and passes both tests with it.
        web.first_link[i] = end_of_list;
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
static void grow_chains([[maybe_unused]] const ntuplet_arrays& arrays,
                        [[maybe_unused]] const doublet_web& web,
                        [[maybe_unused]] step_context& context) {
    // TODO: queue work that stores a track for every chain, with each event's tracks together.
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
