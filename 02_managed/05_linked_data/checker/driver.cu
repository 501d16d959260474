#include "../managed_event.hpp"
#include "workbook/cuda/launch.hpp"
#include "workbook/driver/driver.hpp"

__global__ void total_charges(event* collision) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= collision->track_count) return;
    track& mine = collision->tracks[i];
    mine.total = 0;
    for (int hit = 0; hit < mine.hit_count; ++hit) mine.total += mine.charges[hit];
}

const std::vector<driver::trial> driver::trials = {{20}, {1}, {259}};

void driver::run(trial chosen) {
    const std::vector<int> hit_counts = random_ints(chosen.size, 7);
    std::vector<float> expected(chosen.size);
    std::vector<float> totals(chosen.size);
    observe([&] {
        event* made = make_event(hit_counts.data(), chosen.size);
        for (int i = 0; i < chosen.size; ++i) {
            int hit = 0;
            for (const float charge : random_floats(hit_counts[i])) {
                made->tracks[i].charges[hit++] = charge;
                expected[i] += charge;
            }
        }
        total_charges<<<blocks_for(chosen.size), block_size>>>(made);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        for (int i = 0; i < chosen.size; ++i) totals[i] = made->tracks[i].total;
        destroy_event(made);
    });
    expect_equal("totals", totals.data(), expected);
}
