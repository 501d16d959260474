#include <algorithm>

#include "workbook/driver/driver.hpp"

void prepare(const float* table, float* totals, int count);
void run_round(const float* table, float* totals, int count);

const std::vector<driver::trial> driver::trials = {{280'001, 3}, {1, 2}, {1025, 5}};

void driver::run(trial chosen) {
    const std::vector<float> entries = random_floats(chosen.size);
    float* table = nullptr;
    float* totals = nullptr;
    check(cudaMallocManaged(&table, chosen.size * sizeof(float)));
    check(cudaMallocManaged(&totals, chosen.size * sizeof(float)));
    std::copy(entries.begin(), entries.end(), table);
    std::copy(entries.begin(), entries.end(), totals);

    observe([&] {
        prepare(table, totals, chosen.size);
        for (int round = 0; round < chosen.rounds; ++round) {
            run_round(table, totals, chosen.size);
            expect_equal("table", table, entries);
        }
    });
    expect_equal("totals", totals, scaled(entries, chosen.rounds + 1));
    check(cudaFree(table));
    check(cudaFree(totals));
}
