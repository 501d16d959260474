// Mistakes among the threads of one launch.
// build with: -O0

#include "../cases.cuh"

template <typename T>
__global__ void count(T* total) {
    // diagnosis: forgotten_atomic count_in_one_block
    // diagnosis: forgotten_atomic count_across_blocks
    *total += 1;
}

CASE(count_in_one_block) {
    count<<<1, 2>>>(managed<char>());
}
CASE(count_across_blocks) {
    count<<<2, 1>>>(managed<double>(4096) + 2000);
}

__global__ void keep_largest(int* largest) {
    __threadfence();  // which orders nothing by itself
    // diagnosis: forgotten_atomic check_then_write
    if (int(blockIdx.x) >= *largest) *largest = blockIdx.x;
}

CASE(check_then_write) {
    keep_largest<<<3, 1>>>(managed<int>());
}

__global__ void histogram(int* out) {
    __shared__ int bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    // diagnosis: forgotten_atomic shared_histogram
    ++bins[threadIdx.x % 4];
    __syncthreads();
    *out = bins[0];
}

CASE(shared_histogram) {
    histogram<<<1, 32>>>(managed<int>());
}

__global__ void read_neighbour(int* out, int distance) {
    __shared__ int values[64];
    // diagnosis: missing_barrier read_before_the_write
    values[threadIdx.x] = threadIdx.x;
    __syncwarp();
    // diagnosis: missing_barrier read_after_the_write
    if (threadIdx.x + distance < 64) out[threadIdx.x] = values[threadIdx.x + distance];
}

CASE(read_before_the_write) {
    read_neighbour<<<1, 64>>>(managed<int>(64), 1);
}
CASE(read_after_the_write) {
    read_neighbour<<<1, 64>>>(managed<int>(64), -1);
}

__global__ void reduce(int* out) {
    __shared__ int values[64];
    values[threadIdx.x] = 1;
    __syncthreads();
    for (unsigned distance = 32; distance > 0; distance /= 2) {
        // diagnosis: missing_barrier no_barrier_in_the_loop
        if (threadIdx.x < distance) values[threadIdx.x] += values[threadIdx.x + distance];
    }
    if (threadIdx.x == 0) *out = values[0];
}

CASE(no_barrier_in_the_loop) {
    reduce<<<1, 64>>>(managed<int>());
}

__global__ void some_wait(int* out) {
    // diagnosis: divergent_barrier barrier_in_a_branch
    if (threadIdx.x < 16) __syncthreads();
    out[threadIdx.x] = 1;
}

CASE(barrier_in_a_branch) {
    some_wait<<<1, 64>>>(managed<int>(64));
}

__global__ void halve(int* values) {
    // note: divergent_barrier barrier_in_an_uneven_loop
    for (unsigned step = 32; threadIdx.x < step; step /= 2, __syncthreads()) ++values[threadIdx.x];
}

CASE(barrier_in_an_uneven_loop) {
    halve<<<1, 32>>>(managed<int>(32));
}

__global__ void wait_apart(int* out) {
    if (threadIdx.x % 2 == 0) {
        // diagnosis: divergent_barrier two_barriers
        __syncthreads();
    } else {
        out[threadIdx.x] = 1;
        __syncthreads();
    }
}

CASE(two_barriers) {
    wait_apart<<<1, 64>>>(managed<int>(64));
}

__global__ void shuffle_in_branch(int* out, unsigned mask) {
    // diagnosis: divergent_warp_operation mask_too_wide
    // diagnosis: wrong_warp_mask mask_too_narrow
    if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(mask, 1, 0);
    __syncthreads();
}

CASE(mask_too_wide) {
    shuffle_in_branch<<<1, 32>>>(managed<int>(16), ~0U);
}
CASE(mask_too_narrow) {
    shuffle_in_branch<<<1, 32>>>(managed<int>(16), 0xff);
}

__global__ void sum_in_a_short_warp(int* sum) {
    int value = 1;
    // note: absent_lane shuffle_from_nobody
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
    if (threadIdx.x == 0) *sum = value;
}

CASE(shuffle_from_nobody) {
    sum_in_a_short_warp<<<1, 20>>>(managed<int>());
}

// clang-format off
__global__ void wait_for_third_block(volatile int* flags) {
    // diagnosis: endless_loop kernel_never_ends SIM_BLOCK_SECONDS=1
    while (blockIdx.x == 0 && flags[2] == 0) {}
    flags[blockIdx.x] = 1;
}

CASE(kernel_never_ends) { wait_for_third_block<<<2, 1>>>(managed<int>(3)); }

__global__ void wait_without_volatile(int* flag) {
    // diagnosis: endless_loop flag_is_not_volatile SIM_BLOCK_SECONDS=1
    if (blockIdx.x == 0) while (*flag == 0) {} else *flag = 1;
}

CASE(flag_is_not_volatile) { wait_without_volatile<<<2, 1>>>(managed<int>()); }

__global__ void wait_for_all_blocks(unsigned* count) {
    if (threadIdx.x != 0) return;
    // diagnosis: endless_loop more_blocks_than_fit SIM_BLOCK_SECONDS=1
    for (atomicAdd(count, 1); atomicAdd(count, 0) < gridDim.x;) {}
}

CASE(more_blocks_than_fit) { wait_for_all_blocks<<<1000, 1024>>>(managed<unsigned>()); }

CASE(host_never_ends) {
    const volatile int* flag = managed<int>();
    // diagnosis: endless_loop host_never_ends SIM_PROGRAM_SECONDS=1
    while (*flag == 0) {}
}
// clang-format on
