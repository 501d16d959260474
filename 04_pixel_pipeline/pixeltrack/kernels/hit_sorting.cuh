// The first part of doublets.cu: sorts each layer's hits into bins of phi. One block takes a layer,
// and counts, scans and fills in shared memory.
#pragma once

#include <cub/block/block_scan.cuh>

#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/doublets.hpp"

namespace pixeltrack::steps {

// Few barrel hits can form a doublet with a hit on a disk. Those few are copied to a further set of
// bins for that end of the detector, so that a disk's hits need not search the rest.
enum bin_set { whole_layer, toward_plus, toward_minus, bin_set_count };

// The last bin stays empty, so that its start is the end of the others.
constexpr int bins_per_layer = bin_set_count * phi_bin_count + 1;

struct sorted_hits : doublet_arrays {
    std::uint32_t* bin_starts;  // by event, layer, set and bin
    hit_key* keys;              // sorted by bin, with room for each hit to be in every set

    __device__ std::uint32_t* bins_of(int layer, bin_set set = whole_layer) const {
        return bin_starts + (this_event() * layer_count + layer) * bins_per_layer +
               set * phi_bin_count;
    }
};

// The set that holds the inner hits of this pair.
__host__ __device__ constexpr bin_set set_for(const layer_pair& pair) {
    if (!is_barrel(pair.inner) || is_barrel(pair.outer)) return whole_layer;
    return pair.outer < minus1 ? toward_plus : toward_minus;
}

template <layer... disks>
__device__ bool may_lead_to(int layer, const hit_key& key) {
    bool may = false;
    const auto test = [&](layer_pair pair) {
        if (pair.inner != layer || set_for(pair) == whole_layer) return;
        may |= in_z_range(pair, key) && long_enough_for_a_disk(pair, key);
    };
    (for_each_pair(disks, test), ...);
    return may;
}

// Calls file(bin) for each bin that holds this key. A hit at z = 0 may lead to both ends.
template <class function>
__device__ void for_each_bin(int layer, const hit_key& key, function file) {
    const auto in = [&](bin_set set) { file(set * phi_bin_count + phi_bin(key.phi)); };
    in(whole_layer);
    if (!is_barrel(layer)) return;
    if (may_lead_to<plus1, plus2, plus3>(layer, key)) in(toward_plus);
    if (may_lead_to<minus1, minus2, minus3>(layer, key)) in(toward_minus);
}

// An event's hits are ordered by module, so each layer's lie together.
__device__ inline std::uint32_t first_hit_on(int layer, const per_event<hit>& hits) {
    const index_range all = hits.range(this_event());
    return first_where(all.first, all.end,
                       [&](int i) { return hits.items[i].module >= first_module_of(layer); });
}

// Calls visit(key) for each of this thread's hits. It loads several before it visits any, so that
// the latencies overlap.
template <class function>
__device__ void for_each_key(const hit* hits, index_range range, function visit) {
    constexpr std::uint32_t together = 3;
    for (auto i = range.first + threadIdx.x; i < range.end; i += together * blockDim.x) {
        hit_key keys[together];
        for (std::uint32_t n = 0; n < together; ++n) {
            const std::uint32_t index = i + n * blockDim.x;
            keys[n] = key_of(hits[min(index, range.end - 1)], index);
        }
#pragma unroll
        for (std::uint32_t n = 0; n < together; ++n) {
            if (keys[n].index < range.end) visit(keys[n]);
        }
    }
}

constexpr unsigned threads_per_layer = 512;
constexpr unsigned bins_per_thread = bins_per_layer / threads_per_layer + 1;
constexpr unsigned bin_room = threads_per_layer * bins_per_thread;

static __global__ void __launch_bounds__(threads_per_layer) sort_hits(sorted_hits s) {
    using scan = cub::BlockScan<std::uint32_t, threads_per_layer, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ scan::TempStorage scan_storage;
    __shared__ std::uint32_t bins[bin_room];  // each one's size, and later its next free place
    __shared__ std::uint32_t bounds[2];

    const int layer = blockIdx.x;
    if (threadIdx.x < 2) bounds[threadIdx.x] = first_hit_on(layer + threadIdx.x, s.hits);
    for (const auto bin : share_in_block(bin_room)) bins[bin] = 0;
    __syncthreads();
    const index_range hits{bounds[0], bounds[1]};
    for_each_key(s.hits.items, hits, [&](const hit_key& key) {
        for_each_bin(layer, key, [&](int bin) { atomicAdd(&bins[bin], 1U); });
        if (layer == b1) s.ending_on[key.index] = {};  // no search will set it
    });
    __syncthreads();

    const unsigned first_bin = threadIdx.x * bins_per_thread;
    std::uint32_t starts[bins_per_thread];
    for (unsigned k = 0; k < bins_per_thread; ++k) starts[k] = bins[first_bin + k];
    scan(scan_storage).ExclusiveSum(starts, starts);
    for (unsigned k = 0; k < bins_per_thread; ++k) {
        const unsigned bin = first_bin + k;
        bins[bin] = starts[k] + bin_set_count * hits.first;
        if (bin < bins_per_layer) s.bins_of(layer)[bin] = bins[bin];
    }
    __syncthreads();

    for_each_key(s.hits.items, hits, [&](const hit_key& key) {
        for_each_bin(layer, key, [&](int bin) { s.keys[atomicAdd(&bins[bin], 1U)] = key; });
    });
}

}  // namespace pixeltrack::steps
