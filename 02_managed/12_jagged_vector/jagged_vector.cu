// Pack rows of different lengths into managed memory, where a kernel appends to them.

#include <vector>

#include "jagged_view.hpp"
#include "workbook/cuda/check.hpp"
#include "workbook/cuda/launch.hpp"

// pack     copies `rows` into managed memory, where row i has room for capacities[i] values: at
//          least its size, and perhaps 0. There may be no rows at all. `*dropped` starts at 0.
// release  frees all that pack allocated.
// append   adds a value at the end of a row, or adds 1 to `*dropped` if the row is full. Many
//          threads call it at once. When all have finished, no row's size is above its capacity.

// BEGIN your code
// TODO: make the number of allocations independent of the number of rows, and make append safe.

jagged_view pack(const std::vector<std::vector<double>>& rows, const std::vector<int>& capacities) {
    jagged_view view = {nullptr, static_cast<int>(rows.size()), nullptr};
    check(cudaMallocManaged(&view.dropped, sizeof(int)));
    *view.dropped = 0;
    if (rows.empty()) return view;

    check(cudaMallocManaged(&view.rows, rows.size() * sizeof(row_view)));
    for (int i = 0; i < view.row_count; ++i) {
        row_view& row = view.rows[i];
        row = {nullptr, 0, capacities[i]};
        if (row.capacity > 0) check(cudaMallocManaged(&row.values, row.capacity * sizeof(double)));
        for (const double value : rows[i]) row.values[row.size++] = value;
    }
    return view;
}

void release(jagged_view view) {
    for (int i = 0; i < view.row_count; ++i) check(cudaFree(view.rows[i].values));
    check(cudaFree(view.rows));
    check(cudaFree(view.dropped));
}

__device__ void append(jagged_view view, int row_index, double value) {
    row_view& row = view.rows[row_index];
    row.values[row.size++] = value;
}
// END your code

__global__ void append_all(jagged_view view, const int* row_indices, const double* values,
                           int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) append(view, row_indices[i], values[i]);
}

void fill(jagged_view view, const int* row_indices, const double* values, int count) {
    append_all<<<blocks_for(count), block_size>>>(view, row_indices, values, count);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}
