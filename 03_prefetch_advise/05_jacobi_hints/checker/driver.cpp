#include <algorithm>

#include "workbook/driver/driver.hpp"
#include "workbook/driver/jacobi.hpp"

int solve(float*& current, float*& next, int width, int height, float tolerance, int max_sweeps);

// The plate's width, and the most sweeps allowed. The small plates reach the tolerance first.
const std::vector<driver::trial> driver::trials = {{641, 3}, {3, 50}, {17, 6}, {23, 500}};

void driver::run(trial chosen) {
    // The smallest plate stops changing altogether, and so has a norm that equals this.
    const float tolerance = chosen.size == 3 ? 0 : 0.5f;
    plate expected = random_plate(chosen.size);
    float* grid_a = nullptr;
    float* grid_b = nullptr;
    check(cudaMallocManaged(&grid_a, expected.cells.size() * sizeof(float)));
    check(cudaMallocManaged(&grid_b, expected.cells.size() * sizeof(float)));
    std::copy(expected.cells.begin(), expected.cells.end(), grid_a);
    const int expected_sweeps = solve_on_cpu(expected, side_walls::fixed, tolerance, chosen.rounds);

    observe([&] {
        const int sweeps =
            solve(grid_a, grid_b, expected.width, expected.height, tolerance, chosen.rounds);
        expect_equal("the number of sweeps", sweeps, expected_sweeps);
        expect_equal("current", grid_a, expected.cells);
    });
    check(cudaFree(grid_a));
    check(cudaFree(grid_b));
}
