// Digis to clusters. An event's digis are split into pieces that each hold whole modules. One block
// finds the clusters of each piece, in shared memory if the piece fits. Then a scan over the
// modules numbers the clusters, and their charges are summed.
//
// This is fastest when each module's digis are few and contiguous, as they nearly always are.
// Otherwise it takes longer, and gives the same clusters.

#include <bit>

#include "pixeltrack/kernels/cluster_lists.cuh"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/clustering.hpp"

namespace pixeltrack::steps {
namespace {

struct work : cluster_arrays {
    // indexed by digi
    label_arrays large;  // used only if a piece is too large for shared memory
    membership* memberships;
    // indexed by tile
    std::uint32_t* cuts;
    // indexed by event and module
    std::uint32_t* module_starts;
    std::uint32_t* module_runs;  // the number of contiguous runs of its digis
    // indexed by event
    std::uint32_t* is_scattered;
};

__device__ std::uint32_t index_of_module(int module) {
    return this_event() * module_count + module;
}

// --- Cutting an event into pieces ---

// The digis are divided into tiles of this size. A tile's cut is the index at which the first
// module begins in it, if any does. A piece runs from one cut to the next, but the first
// starts with the event.
constexpr std::uint32_t tile_size = 384;

// A cut is stored as its distance from the end of the tile, so that zero can mean none. Two events
// may share a tile, so each event's are offset by one more element.
__device__ std::uint32_t& cut_in(const work& w, std::uint32_t tile) {
    return w.cuts[tile + this_event()];
}

__device__ std::uint32_t end_of(std::uint32_t tile) {
    return (tile + 1) * tile_size;
}

// Whether usable digi i is the first of a run from one module.
__device__ bool begins_run(const digi* digis, std::uint32_t first, std::uint32_t i) {
    for (auto j = i; j-- > first;) {
        if (digis[j].usable()) return digis[j].module != digis[i].module;
    }
    return true;
}

__global__ void find_cuts(work w) {
    const index_range digis = w.digis.range(this_event());
    for (const auto i : my_share(digis)) {
        const digi pixel = w.digis.items[i];
        if (!pixel.usable() || !begins_run(w.digis.items, digis.first, i)) continue;
        atomicMax(&cut_in(w, i / tile_size), end_of(i / tile_size) - i);
        if (atomicAdd(&w.module_runs[index_of_module(pixel.module)], 1U) > 0) {
            w.is_scattered[this_event()] = 1;
        }
    }
}

// The piece that starts at this tile's cut. If any module's digis are not contiguous, the whole
// event is one piece.
__device__ index_range piece_from(const work& w, index_range digis, std::uint32_t tile) {
    const bool is_first = tile == digis.first / tile_size;
    if (w.is_scattered[this_event()] != 0) return is_first ? digis : index_range{};
    if (!is_first && cut_in(w, tile) == 0) return {};
    const std::uint32_t first = is_first ? digis.first : end_of(tile) - cut_in(w, tile);
    while (end_of(tile++) < digis.end) {
        if (cut_in(w, tile) != 0) return {first, end_of(tile) - cut_in(w, tile)};
    }
    return {first, digis.end};
}

// --- Finding the clusters of a piece ---

constexpr std::uint32_t threads_per_piece = 256;
constexpr std::uint32_t shared_capacity = 1024;
constexpr std::uint32_t shared_list_count = 512;

__global__ void __launch_bounds__(threads_per_piece) cluster_pieces(work w) {
    __shared__ std::uint32_t labels[shared_capacity];
    __shared__ std::uint32_t nexts[shared_capacity];
    __shared__ table_entry entries[shared_capacity];
    __shared__ std::uint32_t heads[shared_list_count];

    const index_range digis = w.digis.range(this_event());
    std::uint32_t* counts = w.module_starts + index_of_module(0);
    const std::uint32_t first_tile = digis.first / tile_size + blockIdx.x;
    for (auto tile = first_tile; tile * tile_size < digis.end; tile += gridDim.x) {
        if (tile != first_tile) __syncthreads();  // before the arrays are used again
        const index_range piece = piece_from(w, digis, tile);
        if (piece.size() > shared_capacity) {
            const std::uint32_t i = piece.first;
            const label_arrays& all = w.large;
            const label_arrays own{all.labels + i, all.nexts + i, all.entries + i, all.heads + i,
                                   std::bit_floor(piece.size())};
            list_clusters(w.digis.items, piece, own, w.memberships, counts);
        } else if (piece.size() > 0) {
            const label_arrays own{labels, nexts, entries, heads, shared_list_count};
            list_clusters(w.digis.items, piece, own, w.memberships, counts);
        }
    }
}

// --- Numbering and summing ---

constexpr std::uint32_t digis_per_thread = 4;  // and so about one cluster
constexpr std::uint32_t digis_per_block = digis_per_thread * block_size;

// Each digi gets its hit index from a thread of its own, so that the stores are coalesced. The
// roots among them are gathered, so that the clusters can then be summed in full warps.
__global__ void sum_clusters(work w) {
    __shared__ std::uint32_t roots[digis_per_block];
    __shared__ std::uint32_t root_count;

    const std::uint32_t* module_starts = w.module_starts + index_of_module(0);
    if (leads_event()) w.clusters.starts[this_event() + 1] = module_starts[module_count];
    for (const auto module : my_share({0, module_count})) {
        if (w.module_runs[index_of_module(module)] == 0) continue;
        atomicAdd(&w.active_module_counts[this_event()], 1U);
    }

    const index_range digis = w.digis.range(this_event());
    for (const auto first : block_share(digis, digis_per_block)) {
        if (threadIdx.x == 0) root_count = 0;
        // All the loads come first, so that their latencies overlap.
        membership owns[digis_per_thread];
        std::uint32_t starts[digis_per_thread];
        for (std::uint32_t turn = 0; turn < digis_per_thread; ++turn) {
            const std::uint32_t i = min(first + turn * block_size + threadIdx.x, digis.end - 1);
            owns[turn] = w.memberships[i];
            const int module = w.digis.items[i].module;
            starts[turn] = module_starts[module != no_module ? module : 0];
        }
        const std::uint32_t event_start = module_starts[0];
        __syncthreads();
        for (std::uint32_t turn = 0; turn < digis_per_thread; ++turn) {
            const std::uint32_t i = first + turn * block_size + threadIdx.x;
            const membership own = owns[turn];
            if (i >= digis.end) continue;
            w.hit_of_digi[i] =
                own.is_kept ? static_cast<int>(starts[turn] - event_start + own.rank) : no_hit;
            if (own.is_kept && own.is_root) roots[atomicAdd(&root_count, 1U)] = i;
        }
        __syncthreads();
        for (const auto k : share_in_block(root_count)) {
            cluster sum;
            for (auto j = roots[k]; j != end_of_list;) {
                const std::uint32_t next =
                    w.memberships[j].next;  // early, so that the loads overlap
                add_pixel(sum, w.digis.items[j]);
                j = next;
            }
            const std::uint32_t place = module_starts[sum.module] + w.memberships[roots[k]].rank;
            if (place < w.clusters.capacity) w.clusters.items[place] = sum;
        }
        if (has_next_piece(first, digis, digis_per_block)) __syncthreads();
    }
}

}  // namespace

void find_clusters(const cluster_arrays& arrays, step_context& context) {
    const std::size_t digi_count = arrays.digis.capacity;
    const std::uint32_t event_count = arrays.digis.event_count;
    const std::size_t tile_count = digi_count / tile_size + event_count;
    const std::size_t module_slots = event_count * module_count + 1;
    // The arrays that start at zero share an allocation, so that one call clears them all.
    auto* zeros = context.filled_scratch<std::uint32_t>(
        "module counts", 2 * module_slots + event_count + tile_count, 0);
    const work w{arrays,
                 {context.scratch<std::uint32_t>("cluster labels", digi_count),
                  context.scratch<std::uint32_t>("next in cluster", digi_count),
                  context.scratch<table_entry>("table entries", digi_count),
                  context.scratch<std::uint32_t>("table heads", digi_count), 0},
                 context.scratch<membership>("memberships", digi_count),
                 zeros + 2 * module_slots + event_count,
                 zeros,
                 zeros + module_slots,
                 zeros + 2 * module_slots};

    // Each grid has room for an event a quarter larger than the average. Larger ones loop.
    const auto grid_for = [&](std::uint32_t piece_size) {
        return dim3(digi_count / event_count * 5 / 4 / piece_size + 1, event_count);
    };
    cudaStream_t stream = context.stream();
    find_cuts<<<grid_for(3 * block_size), block_size, 0, stream>>>(w);
    cluster_pieces<<<grid_for(tile_size), threads_per_piece, 0, stream>>>(w);
    exclusive_scan(w.module_starts, module_slots, "module scan", context);
    sum_clusters<<<grid_for(digis_per_block), block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the clustering");
}

}  // namespace pixeltrack::steps
