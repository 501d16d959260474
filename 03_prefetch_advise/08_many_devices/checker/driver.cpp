#include <algorithm>

#include "workbook/driver/driver.hpp"

void share_by_hand(const float* table, int count, float* const* totals, int device_count,
                   int rounds);
void share_with_advice(const float* table, int count, float* const* totals, int device_count,
                       int rounds);

const std::vector<driver::trial> driver::trials = {{16'381, 3}, {1, 1}, {257, 2}};

void driver::run(trial chosen) {
    skip_without_concurrent_access();
    const std::vector<float> entries = random_floats(chosen.size);
    const std::size_t size_bytes = entries.size() * sizeof(float);
    float* table = nullptr;
    check(cudaMallocManaged(&table, size_bytes));
    std::copy(entries.begin(), entries.end(), table);

    int device_count = 0;
    check(cudaGetDeviceCount(&device_count));
    std::vector<float*> totals(device_count);
    for (int device = 0; device < device_count; ++device) {
        check(cudaSetDevice(device));
        check(cudaMalloc(&totals[device], size_bytes));
        check(cudaMemset(totals[device], 0, size_bytes));
        check(cudaDeviceSynchronize());
    }
    const auto expect_totals = [&](const char* name, int times) {
        for (int device = device_count - 1; device >= 0; --device) {
            check(cudaSetDevice(device));
            expect_equal_on_device(name, totals[device], scaled(entries, times));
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

    for (float* each : totals) check(cudaFree(each));
    check(cudaFree(table));
}
