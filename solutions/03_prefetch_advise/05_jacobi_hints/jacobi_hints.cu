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
    const std::size_t grid_bytes = width * height * sizeof(float);
    prefetch(current, grid_bytes, gpu);
    prefetch(next, grid_bytes, gpu);  // creates its pages, and transfers nothing

    float* norm = nullptr;
    check(cudaMallocManaged(&norm, sizeof(float)));

    int sweeps = 0;
    do {
        // A fault would bring the 64 KiB around the norm. A prefetch moves only its page.
        prefetch(norm, sizeof(float), gpu);
        check(cudaMemsetAsync(norm, 0, sizeof(float)));
        sweep<<<blocks_for(width * height), block_size>>>(current, next, width, height, norm);
        check(cudaGetLastError());
        prefetch(norm, sizeof(float), cudaCpuDeviceId);
        check(cudaDeviceSynchronize());
        std::swap(current, next);
        ++sweeps;
    } while (*norm > tolerance && sweeps < max_sweeps);

    // Only the grid with the solution goes back. The other is scratch.
    prefetch(current, grid_bytes, cudaCpuDeviceId);
    check(cudaDeviceSynchronize());

    check(cudaFree(norm));
    return sweeps;
    // END your code
}
