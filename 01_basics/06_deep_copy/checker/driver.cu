#include "../event.hpp"
#include "workbook/cuda/launch.hpp"
#include "workbook/driver/driver.hpp"

__global__ void sum_charges(const event* collision, float* totals) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= collision->track_count) return;
    const track& mine = collision->tracks[i];
    totals[i] = 0;
    for (int hit = 0; hit < mine.hit_count; ++hit) totals[i] += mine.charges[hit];
}

const std::vector<driver::trial> driver::trials = {{20}, {1}, {259}};

void driver::run(trial chosen) {
    const std::vector<int> hit_counts = random_ints(chosen.size, 7);
    std::vector<std::vector<float>> charges(chosen.size);
    std::vector<track> tracks(chosen.size);
    std::vector<float> expected(chosen.size);
    for (int i = 0; i < chosen.size; ++i) {
        charges[i] = random_floats(hit_counts[i]);
        tracks[i] = {hit_counts[i], charges[i].data()};
        for (const float charge : charges[i]) expected[i] += charge;
    }
    const event original = {chosen.size, tracks.data()};

    const array<float> totals("totals", on_device, chosen.size);
    observe([&] {
        event* device_event = copy_to_device(original);
        for (int i = 0; i < chosen.size; ++i) {
            expect(original.tracks == tracks.data() && tracks[i].charges == charges[i].data(),
                   "the host's event was changed\nRewrite the pointers in a copy of its tracks.");
        }
        sum_charges<<<blocks_for(chosen.size), block_size>>>(device_event, totals.get());
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        free_on_device(device_event);
    });
    expect_equal("totals", totals.download().data(), expected);
}
