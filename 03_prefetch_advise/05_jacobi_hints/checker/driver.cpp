#include "workbook/driver/driver.hpp"
#include "workbook/driver/jacobi.hpp"

int solve(float*& current, float*& next, int width, int height, float tolerance, int max_sweeps);

// The plate's width, and the most sweeps allowed. The small plates reach the tolerance first.
const std::vector<driver::trial> driver::trials = {{641, 3}, {3, 50}, {17, 6}, {23, 500}};

void driver::run(trial chosen) {
    // The smallest plate stops changing altogether, and so has a norm that equals this.
    const float tolerance = chosen.size == 3 ? 0 : 0.5f;
    plate expected = random_plate(chosen.size);
    const array grid_a("grid_a", managed, expected.cells);
    const array<float> grid_b("grid_b", managed, expected.cells.size());
    float* current = grid_a;
    float* next = grid_b;
    const int expected_sweeps = solve_on_cpu(expected, side_walls::fixed, tolerance, chosen.rounds);

    observe([&] {
        const int sweeps =
            solve(current, next, expected.width, expected.height, tolerance, chosen.rounds);
        expect_equal("the number of sweeps", sweeps, expected_sweeps);
        expect_equal("current", current, expected.cells);
    });
}
