// Operations on a warp or on part of one, and cooperative groups.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "../cases.cuh"

namespace cg = cooperative_groups;

struct lane_results {
    unsigned active, matching, odd_votes;
    int partner, any, all;
    double shifted;
};

__global__ void part_of_a_warp(lane_results* results) {
    const int t = threadIdx.x;
    const unsigned all = __ballot_sync(t < 32 ? ~0U : 0xff, 1);
    lane_results& mine = results[t];
    mine.matching = __match_any_sync(all, t % 4);
    mine.shifted = __shfl_down_sync(all, t + 0.5, 1, 4);
    mine.any = __any_sync(all, t == 35);
    mine.all = __all_sync(all, t < 35);
    const unsigned odd = __ballot_sync(all, t % 2);
    if (t % 2 == 1) {
        mine.active = __activemask();
        mine.odd_votes = __ballot_sync(odd, t % 32 < 4);
        mine.partner = __shfl_xor_sync(odd, t, 2);
    } else {
        mine.partner = __shfl_sync(all & ~odd, t, 2);
    }
}

CASE(partial_masks) {
    auto* results = managed<lane_results>(40);
    part_of_a_warp<<<1, 40>>>(results);
    wait_for_gpu();
    for (int t = 0; t < 40; ++t) {
        const unsigned all = t < 32 ? ~0U : 0xff;
        REQUIRE(results[t].matching == (0x11111111U << t % 4 & all));
        REQUIRE(results[t].shifted == (t % 4 == 3 ? t : t + 1) + 0.5);
        REQUIRE(results[t].partner == (t % 2 == 1 ? t ^ 2 : t / 32 * 32 + 2));
        REQUIRE(results[t].any == (t >= 32) && results[t].all == (t < 32));
        if (t % 2 == 1)
            REQUIRE(results[t].active == (0xaaaaaaaa & all) && results[t].odd_votes == 0xa);
    }
}

__device__ int sum_over(cg::thread_group group, int* scratch, int value) {
    const int rank = group.thread_rank();
    for (int distance = group.size() / 2; distance > 0; distance /= 2) {
        scratch[rank] = value;
        group.sync();
        if (rank < distance) value += scratch[rank + distance];
        cg::sync(group);
    }
    return value;
}

struct group_results {
    int block_sum, half_warp_sum, tile_sum, tile_scan, ticket;
};

__global__ void use_groups(group_results* results, int* next_ticket) {
    __shared__ int scratch[64];
    const cg::thread_block block = cg::this_thread_block();
    const int rank = block.thread_rank();
    group_results& mine = results[cg::this_grid().thread_rank()];
    mine.block_sum = sum_over(block, scratch, rank);
    mine.half_warp_sum = sum_over(cg::tiled_partition(block, 16), scratch + rank / 16 * 16, rank);

    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    mine.tile_sum = cg::reduce(tile, rank, cg::plus<int>()) + tile.meta_group_rank();
    mine.tile_scan = cg::exclusive_scan(tile, 2);
    if (rank % 3 != 0) return;
    const cg::coalesced_group here = cg::coalesced_threads();
    const int first = here.thread_rank() == 0 ? atomicAdd(next_ticket, here.size()) : 0;
    mine.ticket = 1 + here.shfl(first, 0) + here.thread_rank();
}

CASE(cooperative) {
    auto* results = managed<group_results>(128);
    use_groups<<<2, dim3(16, 4)>>>(results, managed<int>());
    wait_for_gpu();
    REQUIRE(results[64].block_sum == 2016 && results[16].half_warp_sum == 376);
    int ticket_sum = 0;
    for (int i = 0; i < 128; ++i) {
        const int tile = i % 64 / 8;
        REQUIRE(results[i].tile_sum == 64 * tile + 28 + tile && results[i].tile_scan == i % 8 * 2);
        ticket_sum += results[i].ticket;
    }
    REQUIRE(ticket_sum == 44 * 45 / 2);
}
