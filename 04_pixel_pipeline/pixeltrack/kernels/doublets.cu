// Hits to doublets. The hits are sorted into bins of phi. Then each block finds the doublets that
// end on a few hits, and stores them in one contiguous range.
//
// Two inner hits in three fail the first and cheapest test. If the thread of the third went on to
// the other tests at once, most of its warp would wait. So those that pass are queued in shared
// memory, and divided among the threads again.

#include "pixeltrack/data/limits.hpp"
#include "pixeltrack/kernels/hit_sorting.cuh"

namespace pixeltrack::steps {
namespace {

// The pairs of layers that end on one layer.
struct inward_pairs {
    layer_pair pairs[4];
    int count;
};

constexpr std::array<inward_pairs, layer_count> group_by_outer_layer() {
    std::array<inward_pairs, layer_count> groups{};
    for (const layer_pair& pair : layer_pairs()) {
        inward_pairs& group = groups[pair.outer];
        group.pairs[group.count++] = pair;
    }
    return groups;
}

__constant__ const std::array<inward_pairs, layer_count> ending_on_layer = group_by_outer_layer();

// No doublet ends on the first layer. An event's blocks take the others in turn.
constexpr unsigned outer_layer_count = layer_count - 1;

__device__ int this_layer() {
    return b2 + blockIdx.x % outer_layer_count;
}

// One event has too few hits to fill a GPU, so a team of threads shares each hit's search.
constexpr std::uint32_t team_size = 4;
constexpr std::uint32_t team_count = block_size / team_size;
constexpr std::uint32_t tests_per_thread = 16;  // in one round
constexpr std::uint32_t tests_per_team = team_size * tests_per_thread;

// While a block counts its doublets, it keeps this many in shared memory. It has to search a second
// time only if there are more.
constexpr std::uint32_t note_capacity = 56 * team_count;

// A team's outer hit, and the index of an inner hit's key.
struct candidate {
    std::uint32_t team : 8;
    std::uint32_t inner : 24;
};
static_assert(bin_set_count * limits::hits.most < 1U << 24);

struct block_memory {
    // indexed by team
    hit_key outers[team_count];
    std::uint32_t round_firsts[team_count];  // the first key that it tests in this round
    std::uint32_t counts[team_count];        // of its doublets
    std::uint32_t next_places[team_count];   // of its next doublet, within the block's range

    // A team's nth test of this round is queued as team * tests_per_team + n.
    std::uint16_t queue[team_count * tests_per_team];
    std::uint32_t queued_count;  // in all rounds together

    candidate notes[note_capacity];
    std::uint32_t doublet_count;
    std::uint32_t placed_count;
    std::uint32_t first_doublet;
};

// Tests keys 0, team_size, 2 * team_size and so on below `count`, and returns a bit for each.
// Collecting the results before acting on any lets the latencies of the loads overlap.
__device__ std::uint32_t sift(const hit_key* inners, int count, const hit_key& outer) {
    constexpr int together = 4;
    constexpr hit_key nowhere{NAN, NAN, 0, 0, 0};  // fails every test
    std::uint32_t passed = 0;
#pragma unroll
    for (int first = 0; first < int{tests_per_thread}; first += together) {
        if (first * int{team_size} >= count) break;
        for (int turn = first; turn < first + together; ++turn) {
            const int n = turn * int{team_size};
            hit_key inner = nowhere;
            if (n < count) inner = inners[n];
            if (points_to_beam(inner, outer)) passed |= 1U << turn;
        }
    }
    return passed;
}

// Queues this thread's share of the keys that its team tests in this round.
__device__ void queue_likely(const sorted_hits& s, block_memory& block, index_range inners,
                             const hit_key& outer, std::uint32_t earlier_count) {
    const std::uint32_t team = threadIdx.x / team_size;
    const std::uint32_t member = threadIdx.x % team_size;
    if (member == 0) block.round_firsts[team] = inners.first;
    std::uint32_t passed =
        sift(s.keys + inners.first + member, static_cast<int>(inners.size() - member), outer);
    std::uint32_t place = atomicAdd(&block.queued_count, __popc(passed)) - earlier_count;
    for (; passed != 0; passed &= passed - 1) {
        block.queue[place++] = team * tests_per_team + member + (__ffs(passed) - 1) * team_size;
    }
}

// The whole block calls this. It calls found(candidate) for each doublet, in any thread.
template <class function>
__device__ void search(const sorted_hits& s, block_memory& block, bool has_hit, function found) {
    if (threadIdx.x == 0) block.queued_count = 0;
    __syncthreads();
    const hit_key outer = block.outers[threadIdx.x / team_size];
    const inward_pairs& inward = ending_on_layer[this_layer()];
    std::uint32_t earlier_count = 0;  // those queued in earlier rounds
    for (int p = 0; p < inward.count; ++p) {
        const layer_pair& pair = inward.pairs[p];
        const phi_window window(s.bins_of(pair.inner, set_for(pair)), outer.phi, pair.largest_turn);
        std::uint32_t done = has_hit ? 0 : window.size();
        do {
            const std::uint32_t count = min(window.unbroken_from(done), tests_per_team);
            queue_likely(s, block, {window[done], window[done] + count}, outer, earlier_count);
            done += count;
            __syncthreads();

            const std::uint32_t queue_size = block.queued_count - earlier_count;
            earlier_count += queue_size;
            for (std::uint32_t n = threadIdx.x; n < queue_size; n += block_size) {
                const std::uint32_t team = block.queue[n] / tests_per_team;
                const std::uint32_t i = block.round_firsts[team] + block.queue[n] % tests_per_team;
                // Copies, so that each key is loaded at once and not member by member.
                if (is_doublet(pair, hit_key(s.keys[i]), hit_key(block.outers[team]))) {
                    found(candidate{team, i});
                }
            }
        } while (__syncthreads_or(done < window.size()) != 0);
    }
}

constexpr std::uint32_t most_doublets = limits::doublets.most;

// Finds the doublets of at most team_count keys. Neighbouring keys search nearly the same bins.
__device__ void pair_up(const sorted_hits& s, index_range hits) {
    __shared__ block_memory block;
    const bool has_hit = threadIdx.x / team_size < hits.size();
    if (threadIdx.x < team_count) {
        block.outers[threadIdx.x] = s.keys[min(hits.first + threadIdx.x, hits.end - 1)];
        block.counts[threadIdx.x] = 0;
    }
    if (threadIdx.x == 0) block.doublet_count = block.placed_count = 0;
    search(s, block, has_hit, [&](candidate pair) {
        atomicAdd(&block.counts[pair.team], 1U);
        const std::uint32_t n = atomicAdd(&block.doublet_count, 1U);
        if (n < note_capacity) block.notes[n] = pair;
    });

    // Reserve indices: each team within the block, and the whole block with one global atomic.
    const std::uint32_t count = block.doublet_count;
    std::uint32_t offset = 0;
    if (threadIdx.x < team_count) {
        offset = atomicAdd(&block.placed_count, block.counts[threadIdx.x]);
        block.next_places[threadIdx.x] = offset;
    }
    if (threadIdx.x == 0) block.first_doublet = add_up_to(s.doublets.count, count, most_doublets);
    __syncthreads();
    const std::uint32_t first = block.first_doublet;
    if (first + count > s.doublets.capacity) return;

    if (threadIdx.x < hits.size()) {
        const std::uint32_t start = first + offset;
        s.ending_on[block.outers[threadIdx.x].index] = {start, start + block.counts[threadIdx.x]};
    }
    const auto store = [&](candidate pair) {
        const hit_key inner = s.keys[pair.inner];
        s.doublets.items[first + atomicAdd(&block.next_places[pair.team], 1U)] =
            make_doublet(inner, block.outers[pair.team]);
    };
    if (count > note_capacity) {
        search(s, block, has_hit, store);
    } else {
        for (std::uint32_t n = threadIdx.x; n < count; n += block_size) store(block.notes[n]);
    }
}

// The bound holds each thread to 40 registers.
__global__ void __launch_bounds__(block_size, 12)
    pair_hits(sorted_hits s, std::uint32_t piece_size) {
    const std::uint32_t* bins = s.bins_of(this_layer());
    const index_range hits{bins[0], bins[phi_bin_count]};
    const std::uint32_t step = gridDim.x / outer_layer_count * piece_size;
    const std::uint32_t own = hits.first + blockIdx.x / outer_layer_count * piece_size;
    for (const auto first : strided_range{own, hits.end, step}) {
        pair_up(s, {first, min(first + piece_size, hits.end)});
        __syncthreads();  // before the shared memory is used again
    }
}

}  // namespace

void find_doublets(const doublet_arrays& arrays, step_context& context) {
    const std::uint32_t event_count = arrays.hits.event_count;
    const sorted_hits sorted{
        arrays,
        context.scratch<std::uint32_t>("bin starts", event_count * layer_count * bins_per_layer),
        context.scratch<hit_key>("sorted hits", std::size_t{bin_set_count} * arrays.hits.capacity)};

    // A large layer has a sixth of the hits. In a batch its blocks loop, so that fewer are idle. A
    // few events cannot fill the GPU, and are done sooner if each block takes fewer hits.
    const bool is_batch = event_count >= 4;
    const std::uint32_t piece_size = is_batch ? team_count : team_count / 2;
    const unsigned blocks_per_layer =
        arrays.hits.capacity / event_count / (is_batch ? 12 : 6) / piece_size + 1;
    cudaStream_t stream = context.stream();
    sort_hits<<<dim3(layer_count, event_count), threads_per_layer, 0, stream>>>(sorted);
    pair_hits<<<dim3(blocks_per_layer * outer_layer_count, event_count), block_size, 0, stream>>>(
        sorted, piece_size);
    memory::check(cudaGetLastError(), "launching the doublet search");
}

}  // namespace pixeltrack::steps
