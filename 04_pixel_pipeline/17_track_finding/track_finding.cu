// Follow every seed outwards, and keep all the branches in one pool of links.

#include "link_steps.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

using namespace acts;

// search.pool has `links`, their `capacity`, and `counts` by layer. On the host or the GPU,
//   pool.on_layer(layer)   is {first, end}: the places of that layer's links, as far as they fit
//   pool.first_on(layer)   is that `first` alone, and reads only the counts of earlier layers
//
// Layer 1 has search.seed_count links, one for each seed. Later layers may have more, or fewer.
//
// Once link i of `layer` has its prediction, children_of(search, layer, i) gives the links that
// follow from it: `count` of them, at most three, in `items`.

// BEGIN your code
// TODO: keep the host out of it. It should queue every layer's work without looking at any.
__global__ void branch(track_search search, int layer, index_range parents, children* found) {
    const index_t i = parents.first + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < parents.end) found[i] = children_of(search, layer, i);
}

void grow_tracks(const track_search& search) {
    const link_pool& pool = search.pool;
    children* found = nullptr;
    check(cudaMallocManaged(&found, pool.capacity * sizeof(children)));
    for (int layer = middle_layer; layer + 1 < layer_count; ++layer) {
        const index_range parents = pool.on_layer(layer);
        if (parents.first == parents.end) break;
        queue_predictions(search, layer);
        const int blocks = blocks_for(parents.end - parents.first);
        branch<<<blocks, block_size>>>(search, layer, parents, found);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());

        for (index_t i = parents.first; i < parents.end; ++i) {
            for (index_t n = 0; n < found[i].count; ++n) {
                const index_t place = pool.first_on(layer + 1) + pool.counts[layer + 1]++;
                if (place < pool.capacity) pool.links[place] = found[i].items[n];
            }
        }
    }
    check(cudaFree(found));
}
// END your code
