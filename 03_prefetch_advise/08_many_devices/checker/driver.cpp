#include <deque>

#include "workbook/driver/driver.hpp"

void share_by_hand(const float* table, int count, float* const* totals, int device_count,
                   int rounds);
void share_with_advice(const float* table, int count, float* const* totals, int device_count,
                       int rounds);

const std::vector<driver::trial> driver::trials = {{16'381, 3}, {1, 1}, {257, 2}};

void driver::run(trial chosen) {
    skip_without_concurrent_access();
    const std::vector<float> entries = random_floats(chosen.size);
    const array table("table", managed, entries);

    int device_count = 0;
    check(cudaGetDeviceCount(&device_count));
    std::deque<array<float>> owned;
    std::vector<float*> totals;
    for (int device = 0; device < device_count; ++device) {
        check(cudaSetDevice(device));
        totals.push_back(
            owned.emplace_back("totals[device]", on_device, std::vector<float>(chosen.size)));
        check(cudaDeviceSynchronize());
    }
    const auto expect_totals = [&](const char* name, int times) {
        for (int device = device_count - 1; device >= 0; --device) {
            check(cudaSetDevice(device));
            expect_equal(name, owned[device].download().data(), scaled(entries, times));
        }
    };
    check(cudaSetDevice(0));
    observe([&] {
        share_by_hand(entries.data(), chosen.size, totals.data(), device_count, chosen.rounds);
    });
    expect_totals("share_by_hand's totals", chosen.rounds);
    observe(
        [&] { share_with_advice(table, chosen.size, totals.data(), device_count, chosen.rounds); });
    expect_totals("share_with_advice's totals", 2 * chosen.rounds);
}
