#include <algorithm>
#include <cmath>
#include <numeric>

#include "workbook/driver/driver.hpp"

void sum_events(const float* charges, const int* starts, int event_count, float* totals);

// The number of hits, in all events together.
const std::vector<driver::trial> driver::trials = {{40'003}, {1}, {300}};

void driver::run(trial chosen) {
    const std::vector<int> event_sizes = {4200, 2500, 0, 3777, 1, 255, 3100, 256, 257, 4096, 33};
    std::vector<float> hits = random_floats(chosen.size);
    for (float& each : hits) each = std::abs(each);
    std::vector<int> firsts = {0};
    std::vector<float> expected;
    while (firsts.back() < chosen.size) {
        const int first = firsts.back();
        const int size = event_sizes[expected.size() % event_sizes.size()];
        firsts.push_back(std::min(first + size, chosen.size));
        expected.push_back(
            std::accumulate(hits.begin() + first, hits.begin() + firsts.back(), 0.0F));
    }

    const array charges("charges", on_device, hits);
    const array starts("starts", on_device, firsts);
    const array<float> totals("totals", on_device, expected.size());
    observe([&] {
        sum_events(charges, starts, static_cast<int>(expected.size()), totals);
        check(cudaDeviceSynchronize());
    });
    expect_equal("totals", totals.download().data(), expected);
}
