#include "workbook/driver/driver.hpp"
#include "workbook/driver/jacobi.hpp"

int solve(float* grid, int width, int height, float tolerance, int max_sweeps);

// The plate's width, and the most sweeps allowed. The small plates reach the tolerance first.
const std::vector<driver::trial> driver::trials = {{201, 8}, {3, 50}, {17, 7}, {23, 500}};

void driver::run(trial chosen) {
    // The smallest plate stops changing altogether, and so has a norm that equals this.
    const float tolerance = chosen.size == 3 ? 0 : 0.5f;
    plate yours = random_plate(chosen.size);
    plate expected = yours;
    plate older = yours;
    const int expected_sweeps = solve_on_cpu(expected, side_walls::fixed, tolerance, chosen.rounds);

    int sweeps = 0;
    observe([&] {
        sweeps = solve(yours.cells.data(), yours.width, yours.height, tolerance, chosen.rounds);
    });
    expect_equal("the number of sweeps", sweeps, expected_sweeps);
    if (sweeps > 1) solve_on_cpu(older, side_walls::fixed, tolerance, sweeps - 1);
    expect(yours.cells != older.cells || older.cells == expected.cells,
           "`grid` is one sweep behind\nWhich pointer leads to the newest values after the last "
           "swap?");
    expect_equal("grid", yours.cells.data(), expected.cells);
}
