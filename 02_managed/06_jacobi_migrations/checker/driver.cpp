#include "workbook/driver/driver.hpp"
#include "workbook/driver/jacobi.hpp"

int solve(float*& current, float*& next, int width, int height, float relative_tolerance,
          int max_sweeps);

// The plate's width, and the most sweeps allowed. The small plates reach the tolerance first.
const std::vector<driver::trial> driver::trials = {{641, 2}, {641, 4}, {3, 50}, {23, 500}};

void driver::run(trial chosen) {
    // The smallest plate stops changing altogether, and so has a norm that equals this.
    const float relative_tolerance = chosen.size == 3 ? 0 : 1.0f / 256;
    plate expected = random_plate(chosen.size);
    const array grid_a("grid_a", managed, expected.cells);
    const array<float> grid_b("grid_b", managed, expected.cells.size());
    float* current = grid_a;
    float* next = grid_b;
    const int expected_sweeps = solve_on_cpu(expected, side_walls::insulated,
                                             relative_tolerance * expected.cells[0], chosen.rounds);

    int sweeps = 0;
    observe([&] {
        sweeps = solve(current, next, expected.width, expected.height, relative_tolerance,
                       chosen.rounds);
    });
    expect_equal("the number of sweeps", sweeps, expected_sweeps);
    expect_equal("current", current, expected.cells);
}
