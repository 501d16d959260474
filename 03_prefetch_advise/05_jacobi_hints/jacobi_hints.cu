// Bring the managed Jacobi solver down to the traffic of the explicit one.

#include <utility>

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/hints.hpp"   // prefetch(start, size_bytes, processor) and advise(...)
#include "workbook/cuda/jacobi.cuh"  // the kernel `sweep`
#include "workbook/cuda/launch.hpp"

[[maybe_unused]] constexpr int gpu = 0;  // as a processor, the host is cudaCpuDeviceId

// Both grids are managed. The host has put the first guess in `current`; `next` is untouched. On
// return `current` points to the solution, which the caller reads on the host at once.
// Sweeps until the norm is at most `tolerance`, or `max_sweeps` times. Returns how many it did.
int solve(float*& current, float*& next, int width, int height, float tolerance, int max_sweeps) {
    // BEGIN your code
    // TODO: let nobody fault on a grid, and move no more than a page for the norm.
    float* norm = nullptr;
    check(cudaMallocManaged(&norm, sizeof(float)));

    int sweeps = 0;
    do {
        *norm = 0;
        sweep<<<blocks_for(width * height), block_size>>>(current, next, width, height, norm);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        std::swap(current, next);
        ++sweeps;
    } while (*norm > tolerance && sweeps < max_sweeps);

    check(cudaFree(norm));
    return sweeps;
    // END your code
}
