// Solve Laplace's equation in managed memory, for a plate with insulated side walls.

#include <utility>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/jacobi.cuh"  // the kernel `sweep`
#include "workbook/cuda/launch.hpp"

// solve() gets two managed grids: `current` holds the first guess, and `next` is scratch. On return
// `current` points to the solution. It sweeps until the norm is small enough, or `max_sweeps`
// times, and returns the number of sweeps. The top and bottom rows never change.

// BEGIN your code
// No heat flows through a wall that is as warm as the cell beside it. One thread to a row is little
// work for a GPU, but the point is that the grid is there already.
__global__ void insulate_walls(float* grid, int width, int height) {
    const int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (y < 1 || y >= height - 1) return;
    float* row = grid + y * width;
    row[0] = row[1];
    row[width - 1] = row[width - 2];
}

int solve(float*& current, float*& next, int width, int height, float relative_tolerance,
          int max_sweeps) {
    float* norm = nullptr;
    check(cudaMallocManaged(&norm, sizeof(float)));

    // The corner never changes, so read it once, while the grid is still on the host.
    const float tolerance = relative_tolerance * current[0];

    int sweeps = 0;
    bool has_converged = false;
    while (!has_converged && sweeps < max_sweeps) {
        *norm = 0;
        sweep<<<blocks_for(width * height), block_size>>>(current, next, width, height, norm);
        check(cudaGetLastError());
        insulate_walls<<<blocks_for(height), block_size>>>(next, width, height);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());

        std::swap(current, next);
        ++sweeps;
        has_converged = *norm <= tolerance;
    }

    check(cudaFree(norm));
    return sweeps;
}
// END your code
