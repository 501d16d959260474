// Hits to doublets. The hits are sorted into bins of azimuth by "count, scan, fill". Then each
// block searches for the partners of a few hits, and stores what it found in one piece.

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/kernels/launch.cuh"
#include "pixeltrack/kernels/scan.hpp"
#include "pixeltrack/kernels/steps.hpp"
#include "pixeltrack/physics/doublets.hpp"

namespace pixeltrack::steps {
namespace {

struct work : doublet_arrays {
    std::uint32_t* bin_starts;     // by event and bin
    std::uint32_t* places_in_bin;  // by hit
    hit_key* keys;                 // sorted by bin
};

__device__ std::uint32_t* bins_of_event(const work& w) {
    return w.bin_starts + this_event() * bins_per_event;
}

__global__ void count_bins(work w) {
    for (const auto i : my_share(w.hits)) {
        w.places_in_bin[i] = atomicAdd(&bins_of_event(w)[bin_of(w.hits.items[i])], 1U);
    }
}

__global__ void fill_bins(work w) {
    for (const auto i : my_share(w.hits)) {
        const hit& source = w.hits.items[i];
        w.keys[bins_of_event(w)[bin_of(source)] + w.places_in_bin[i]] = key_of(source, i);
    }
}

// One event has too few hits to fill a GPU, so a team of threads shares each hit's search.
constexpr std::uint32_t team_size = 4;
constexpr std::uint32_t teams_per_block = block_size / team_size;

// A team notes this many partners in shared memory while it counts them. Only if it finds more
// does it have to search again.
constexpr std::uint32_t note_count = 63;

struct team_notes {
    std::uint32_t found;
    std::uint32_t first;  // where its doublets go within the block's
    std::uint32_t partners[note_count];
};

constexpr std::uint32_t most_doublets = limits::doublets.most;

// Pairs up the first few of `hits`, a range of keys. Neighbouring keys search nearly the same bins.
__device__ void pair_up(const work& w, index_range hits) {
    __shared__ team_notes all_notes[teams_per_block];
    __shared__ std::uint32_t block_count;
    __shared__ std::uint32_t block_first;

    const std::uint32_t team = threadIdx.x / team_size;
    const std::uint32_t member = threadIdx.x % team_size;
    const bool has_hit = team < hits.size();
    const hit_key outer = w.keys[hits.first + (has_hit ? team : 0)];
    team_notes& notes = all_notes[team];
    const auto search = [&](auto store) {
        const int layer = layer_of(w.hits.items[outer.index].module);
        for_each_window(layer, outer.phi, bins_of_event(w),
                        [&](layer_pair pair, phi_window window) {
                            for (std::uint32_t n = member; n < window.size(); n += team_size) {
                                const hit_key inner = w.keys[window[n]];
                                if (is_doublet(pair, inner, outer))
                                    store(atomicAdd(&notes.found, 1U), window[n]);
                            }
                        });
    };

    if (member == 0) notes.found = 0;
    if (threadIdx.x == 0) block_count = 0;
    __syncthreads();
    if (has_hit) {
        search([&](std::uint32_t n, std::uint32_t inner) {
            if (n < note_count) notes.partners[n] = inner;
        });
    }
    __syncthreads();

    // Claim room: each team within the block, and then the block with one atomic in global memory.
    const std::uint32_t count = notes.found;
    if (member == 0) notes.first = atomicAdd(&block_count, count);
    __syncthreads();
    if (member == 0) notes.found = 0;
    if (threadIdx.x == 0) block_first = add_up_to(w.doublets.count, block_count, most_doublets);
    __syncthreads();
    if (!has_hit || block_first + block_count > w.doublets.capacity) return;

    const std::uint32_t first = block_first + notes.first;
    if (member == 0) w.ending_on[outer.index] = {first, first + count};
    const auto store = [&](std::uint32_t n, std::uint32_t inner) {
        w.doublets.items[first + n] = make_doublet(w.keys[inner], outer);
    };
    if (count > note_count) {
        search(store);
    } else {
        for (std::uint32_t n = member; n < count; n += team_size) store(n, notes.partners[n]);
    }
}

__global__ void __launch_bounds__(block_size) pair_hits(work w) {
    const index_range hits = w.hits.range(this_event());
    for (const auto first : block_share(hits, teams_per_block)) {
        pair_up(w, {first, hits.end});
        __syncthreads();  // before the shared memory is used again
    }
}

}  // namespace

void find_doublets(const doublet_arrays& arrays, step_context& context) {
    const std::size_t bin_slots = arrays.hits.event_count * bins_per_event + 1;
    const work w{arrays, context.filled_scratch<std::uint32_t>("bin starts", bin_slots, 0),
                 context.scratch<std::uint32_t>("places in bin", arrays.hits.capacity),
                 context.scratch<hit_key>("sorted hits", arrays.hits.capacity)};

    const dim3 over_hits = grid_over(arrays.hits);
    cudaStream_t stream = context.stream();
    count_bins<<<over_hits, block_size, 0, stream>>>(w);
    exclusive_scan(w.bin_starts, bin_slots, "bin scan", context);
    fill_bins<<<over_hits, block_size, 0, stream>>>(w);
    pair_hits<<<dim3(over_hits.x * team_size, over_hits.y), block_size, 0, stream>>>(w);
    memory::check(cudaGetLastError(), "launching the doublet search");
}

}  // namespace pixeltrack::steps
