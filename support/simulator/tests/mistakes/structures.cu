// The compiler reports a structure's copy in its own way. Unoptimised, the copy is a function with
// no line of its own, and a race in it is blamed on the launch.

#include "../cases.cuh"

struct record {
    int fields[5];
};

__global__ void close_gap(record* records) {
    // diagnosis: data_race structures_shifted_in_place
    records[threadIdx.x] = records[threadIdx.x + 1];
}

CASE(structures_shifted_in_place) {
    record* records = managed<record>(9);
    for (int i = 0; i < 9; ++i) records[i].fields[0] = i;
    close_gap<<<1, 8>>>(records);
}
