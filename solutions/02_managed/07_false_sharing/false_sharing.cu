// Keep a host counter from dragging the GPU's data along with it.

#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"
#include "workspace.hpp"  // struct workspace { float* values; int* rounds_done; }

__global__ void add_one(float* values, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += 1;
}

void run_round(workspace work, int count) {
    add_one<<<blocks_for(count), block_size>>>(work.values, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    ++*work.rounds_done;
}

// The checker creates a workspace, whose counter must start at 0, and fills its `count` values.
// It runs some rounds, reads the values and the counter, and destroys it.
// BEGIN your code
workspace create_workspace(int count) {
    float* values = nullptr;
    check(cudaMallocManaged(&values, count * sizeof(float)));
    // No kernel needs the counter, so it need not be managed. A small managed allocation of its own
    // would not help: the driver would pack it right beside the values.
    return {values, new int(0)};
}

void destroy_workspace(workspace work) {
    check(cudaFree(work.values));
    delete work.rounds_done;
}
// END your code
