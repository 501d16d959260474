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

// One block: [ the rows' views | dropped | padding | row 0 | row 1 | ... ]
// The sizes lie together, so the host can read them all without fetching the values.
jagged_view pack(const std::vector<std::vector<double>>& rows, const std::vector<int>& capacities) {
    std::size_t value_count = 0;
    for (const int capacity : capacities) value_count += capacity;
    const std::size_t views_bytes = rows.size() * sizeof(row_view);
    // An int leaves the next address unfit for a double, so the counter gets a double's room.
    const std::size_t header_bytes = views_bytes + sizeof(double);

    char* block = nullptr;
    check(cudaMallocManaged(&block, header_bytes + value_count * sizeof(double)));
    const jagged_view view = {reinterpret_cast<row_view*>(block), static_cast<int>(rows.size()),
                              reinterpret_cast<int*>(block + views_bytes)};
    *view.dropped = 0;

    double* next = reinterpret_cast<double*>(block + header_bytes);
    for (int i = 0; i < view.row_count; ++i) {
        row_view& row = view.rows[i];
        row = {next, 0, capacities[i]};
        for (const double value : rows[i]) row.values[row.size++] = value;
        next += row.capacity;  // not its size: the room to grow is this row's too
    }
    return view;
}

void release(jagged_view view) {
    check(cudaFree(view.rows));
}

__device__ void append(jagged_view view, int row_index, double value) {
    row_view& row = view.rows[row_index];
    // Claim first, and look afterwards. Between a look and a claim, others could fill the row.
    const int slot = atomicAdd(&row.size, 1);
    if (slot < row.capacity) {
        row.values[slot] = value;
    } else {
        // Only failed claims are undone, so the size never falls below the capacity again.
        atomicSub(&row.size, 1);
        atomicAdd(view.dropped, 1);
    }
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
