// Rows of different lengths, as a kernel sees them. Neither view owns anything.
#pragma once

namespace containers {

template <class T>
struct row_view {
    T* values;
    int size;      // how many are in use
    int capacity;  // how many there is room for
};

template <class T>
struct jagged_view {
    row_view<T>* rows;
    int row_count;
    int* dropped;  // how many values found their row full, or null if the sizes go on counting
};

}  // namespace containers
