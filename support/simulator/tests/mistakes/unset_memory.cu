// Reads of memory that nothing has set.
// build with: -O0

#include "../cases.cuh"

__global__ void add(const int* values, int* sums) {
    // note: unset_read never_filled
    // note: unset_read cleared_in_bytes_not_elements
    // note: unset_read filled_one_short SIM_DIRTY_MEMORY=1
    // note: unset_read far_into_a_large_array
    sums[threadIdx.x] += values[threadIdx.x];
}

CASE(never_filled) {
    add<<<1, 8>>>(managed<int>(8), unset<int>(8));
}

CASE(cleared_in_bytes_not_elements) {
    int* values = unset<int>(64);
    OK(cudaMemset(values, 0, 64));
    add<<<1, 64>>>(values, managed<int>(64));
}

CASE(filled_one_short) {
    int* values = unset<int>(8, true);
    for (int i = 0; i < 7; ++i) values[i] = i;
    add<<<1, 8>>>(values, managed<int>(8));
}

CASE(far_into_a_large_array) {
    int* values = unset<int>(1 << 20);
    OK(cudaMemset(values, 0, (4 << 20) - 32));
    add<<<1, 64>>>(values + (1 << 20) - 64, managed<int>(64));
}

__global__ void count(int* total) {
    // note: unset_read counter_assumed_zero
    atomicAdd(total, 1);
}

CASE(counter_assumed_zero) {
    count<<<1, 8>>>(unset<int>(1));
}

struct particle {
    float place;
    float speed;
};

__global__ void advance(particle* particles) {
    // note: unset_read member_left_out
    particles[threadIdx.x].place += particles[threadIdx.x].speed;
}

CASE(member_left_out) {
    particle* particles = unset<particle>(8, true);
    for (int i = 0; i < 8; ++i) particles[i].place = 1;
    advance<<<1, 8>>>(particles);
}

__global__ void fill(int* values) {
    values[threadIdx.x] = 1;
}

CASE(host_reads_past_the_results) {
    int* values = unset<int>(64, true);
    fill<<<1, 32>>>(values);
    wait_for_gpu();
    // note: unset_read host_reads_past_the_results
    printf("%d\n", values[40]);
}

CASE(wrong_array_copied_back) {
    int results[8];
    fill<<<1, 8>>>(unset<int>(8));
    // note: unset_read wrong_array_copied_back
    OK(cudaMemcpy(results, unset<int>(8), sizeof results, cudaMemcpyDeviceToHost));
}
