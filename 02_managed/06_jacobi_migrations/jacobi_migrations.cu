// Solve Laplace's equation in managed memory, for a plate with insulated side walls.

#include <utility>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/jacobi.cuh"  // the kernel `sweep`
#include "workbook/cuda/launch.hpp"

// solve() gets two managed grids: `current` holds the first guess, and `next` is scratch. On return
// `current` points to the solution. It sweeps until the norm is small enough, or `max_sweeps`
// times, and returns the number of sweeps. The top and bottom rows never change.

// BEGIN your code
// TODO: keep both grids on the GPU from the first sweep to the last.

// No heat flows through a wall that is as warm as the cell beside it.
void insulate_walls(float* grid, int width, int height) {
    for (int y = 1; y < height - 1; ++y) {
        float* row = grid + y * width;
        row[0] = row[1];
        row[width - 1] = row[width - 2];
    }
}

int solve(float*& current, float*& next, int width, int height, float relative_tolerance,
          int max_sweeps) {
    float* norm = nullptr;
    check(cudaMallocManaged(&norm, sizeof(float)));

    int sweeps = 0;
    bool has_converged = false;
    while (!has_converged && sweeps < max_sweeps) {
        *norm = 0;
        sweep<<<blocks_for(width * height), block_size>>>(current, next, width, height, norm);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        insulate_walls(next, width, height);

        std::swap(current, next);
        ++sweeps;
        has_converged = *norm <= relative_tolerance * current[0];
    }

    check(cudaFree(norm));
    return sweeps;
}
// END your code
