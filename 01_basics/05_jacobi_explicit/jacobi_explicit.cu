// Solve Laplace's equation to a tolerance, with copies made by hand.

#include <utility>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/jacobi.cuh"  // the kernel `sweep`
#include "workbook/cuda/launch.hpp"

// `grid` is width * height floats of host memory: the first guess on entry, the solution on return.
// Sweeps until the norm is at most `tolerance`, or `max_sweeps` times. Returns how many it did.
int solve(float* grid, int width, int height, float tolerance, int max_sweeps) {
    const int cell_count = width * height;
    const std::size_t grid_bytes = cell_count * sizeof(float);

    float* current = nullptr;
    float* next = nullptr;
    float* device_norm = nullptr;
    check(cudaMalloc(&current, grid_bytes));
    check(cudaMalloc(&next, grid_bytes));
    check(cudaMalloc(&device_norm, sizeof(float)));

    // BEGIN your code
    // TODO: between sweeps, let nothing but the norm cross the bus.
    int sweeps = 0;
    float norm = 0;
    do {
        check(cudaMemcpy(current, grid, grid_bytes, cudaMemcpyHostToDevice));
        check(cudaMemset(device_norm, 0, sizeof(float)));
        sweep<<<blocks_for(cell_count), block_size>>>(current, next, width, height, device_norm);
        check(cudaGetLastError());
        check(cudaMemcpy(&norm, device_norm, sizeof(float), cudaMemcpyDeviceToHost));
        check(cudaMemcpy(grid, next, grid_bytes, cudaMemcpyDeviceToHost));
        ++sweeps;
    } while (norm > tolerance && sweeps < max_sweeps);
    // END your code

    check(cudaFree(current));
    check(cudaFree(next));
    check(cudaFree(device_norm));
    return sweeps;
}
