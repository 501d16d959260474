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
__global__ void branch(track_search search, int layer) {
    const link_pool& pool = search.pool;
    // Neither of these depends on the count that this kernel changes.
    const index_range parents = pool.on_layer(layer);
    const index_t first_child = pool.first_on(layer + 1);

    const index_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (index_t i = parents.first + thread; i < parents.end; i += gridDim.x * blockDim.x) {
        const children found = children_of(search, layer, i);
        // Count first, whether or not there is room: a total above the capacity is the report.
        const index_t place = first_child + atomicAdd(&pool.counts[layer + 1], found.count);
        for (index_t n = 0; n < found.count; ++n) {
            if (place + n < pool.capacity) pool.links[place + n] = found.items[n];
        }
    }
}

void grow_tracks(const track_search& search) {
    // Any size would be right, since the kernel loops. Most seeds have about one branch.
    const int blocks = blocks_for(search.seed_count);
    for (int layer = middle_layer; layer + 1 < layer_count; ++layer) {
        queue_predictions(search, layer);
        branch<<<blocks, block_size>>>(search, layer);
        check(cudaGetLastError());
    }
}
// END your code
