#include "workbook/driver/driver.hpp"

void prepare(const float* table, float* totals, int count);
void run_round(const float* table, float* totals, int count);

const std::vector<driver::trial> driver::trials = {{280'001, 3}, {1, 2}, {1025, 5}};

void driver::run(trial chosen) {
    const std::vector<float> entries = random_floats(chosen.size);
    const array table("table", managed, entries);
    const array totals("totals", managed, entries);

    observe([&] {
        prepare(table, totals, chosen.size);
        for (int round = 0; round < chosen.rounds; ++round) {
            run_round(table, totals, chosen.size);
            expect_equal("table", table, entries);
        }
    });
    expect_equal("totals", totals, scaled(entries, chosen.rounds + 1));
}
