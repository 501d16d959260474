#include "workbook/driver/driver.hpp"

#include <deque>

#include "../batch.hpp"

// The hits in one of the GPU's batches, and the number of batches. They take turns, from the GPU's.
const std::vector<driver::trial> driver::trials = {
    {10'001, 24}, {10'001, 48}, {1, 1}, {257, 2}, {1024, 5}};

void driver::run(trial chosen) {
    std::vector<int> expected = random_ints(bin_count, 100);
    const array spectrum("spectrum", managed, expected);

    std::vector<std::vector<int>> hits(chosen.rounds);
    std::deque<array<int>> copies;
    std::vector<batch> batches;
    for (std::vector<int>& bins : hits) {
        const bool is_on_gpu = batches.size() % 2 == 0;
        const int hit_count = is_on_gpu ? chosen.size : 1 + chosen.size / 100;
        bins = random_ints(hit_count, bin_count);
        for (const int bin : bins) ++expected[bin];
        if (is_on_gpu) copies.emplace_back("device_bins", on_device, bins);
        batches.push_back({is_on_gpu ? copies.back() : bins.data(), hit_count, is_on_gpu});
    }
    check(cudaDeviceSynchronize());

    observe([&] {
        add_to_spectrum(batches, spectrum);
        expect_equal("spectrum", spectrum, expected);
    });
}
