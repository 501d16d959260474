// Rows of different lengths, as a kernel sees them. Neither view owns anything.
#pragma once

struct row_view {
    double* values;
    int size;      // how many are in use
    int capacity;  // how many there is room for
};

struct jagged_view {
    row_view* rows;
    int row_count;
    int* dropped;  // how many values found their row full
};
