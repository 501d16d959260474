// Races that only a second run, in another order, can tell from lock-free code.
// build with: -O0

#include <cassert>

#include "../cases.cuh"
#include "../elementwise.cuh"

constexpr int count = 256;

int* ones(int size = count) {
    int* values = managed<int>(size);
    for (int i = 0; i < size; ++i) values[i] = 1;
    return values;
}

__global__ void sweep_both_colours(int* cells) {
    const int i = thread_index();
    for (int step = 0; step < 40; ++step) {
        // diagnosis: data_race barrier_for_a_grid
        if (i % 2 == step % 2 && i > 0 && i < count - 1) cells[i] |= cells[i - 1] | cells[i + 1];
        __syncthreads();
    }
}

CASE(barrier_for_a_grid) {
    int* cells = managed<int>(count);
    cells[130] = 1;
    sweep_both_colours<<<count / 64, 64>>>(cells);
    wait_for_gpu();
}

// In ascending order the last block finds every part ready, so the first run gives the right sum.
__global__ void last_block_sums(int* parts, int* total) {
    parts[blockIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (blockIdx.x + 1 != gridDim.x) return;
    // diagnosis: data_race right_by_luck
    for (unsigned i = 0; i < gridDim.x; ++i) *total += parts[i];
}

CASE(right_by_luck) {
    last_block_sums<<<8, 1>>>(managed<int>(8), managed<int>());
}

__global__ void add_neighbour(int* values, int size, int distance) {
    const int i = thread_index();
    // diagnosis: data_race in_place_from_the_left
    // diagnosis: data_race in_place_from_the_right
    // diagnosis: data_race in_place_in_a_large_array
    // diagnosis: data_race before_a_failed_assertion
    if (i > 0 && i + 1 < size) values[i] += values[i + distance];
}

CASE(in_place_from_the_left) {
    add_neighbour<<<2, count / 2>>>(ones(), count, -1);
}
CASE(in_place_from_the_right) {
    add_neighbour<<<1, count>>>(ones(), count, 1);
}
CASE(in_place_in_a_large_array) {
    add_neighbour<<<1024, count>>>(ones(1024 * count), 1024 * count, 1);
}
CASE(before_a_failed_assertion) {
    int* values = ones();
    add_neighbour<<<1, count>>>(values, count, -1);
    wait_for_gpu();
    assert(values[9] == 2);
}

__global__ void reverse_through(int* staged, int* out) {
    staged[threadIdx.x] = threadIdx.x;
    // diagnosis: data_race barrier_left_out
    out[threadIdx.x] = staged[63 - threadIdx.x];
}

CASE(barrier_left_out) {
    reverse_through<<<1, 64>>>(managed<int>(64), managed<int>(64));
}

__global__ void clear_and_add(int* total) {
    if (thread_index() == 0) *total = 0;
    __syncthreads();
    // diagnosis: data_race cleared_in_the_same_launch
    atomicAdd(total, 1);
}

CASE(cleared_in_the_same_launch) {
    clear_and_add<<<2, 32>>>(managed<int>());
}

__global__ void clear_and_raise(int* largest) {
    // diagnosis: data_race maximum_cleared_in_the_same_launch
    if (thread_index() == 0) *largest = -1;
    atomicMax(largest, thread_index());
}

CASE(maximum_cleared_in_the_same_launch) {
    clear_and_raise<<<2, 1>>>(managed<int>());
}

__global__ void normalise(float* total, float* out) {
    atomicAdd(total, 1.0F);
    __syncthreads();
    // diagnosis: data_race total_read_too_early
    out[thread_index()] = 1 / *total;
}

CASE(total_read_too_early) {
    normalise<<<2, 32>>>(managed<float>(), managed<float>(64));
}

__global__ void last_thread_reports(int* total, int* out, bool prints) {
    atomicAdd(total, 1);
    if (thread_index() != count - 1) return;
    // diagnosis: data_race total_read_by_the_last_thread
    // diagnosis: data_race total_only_printed
    const int seen = *total;
    prints ? printf("%d\n", seen) : * out = seen;
}

CASE(total_read_by_the_last_thread) {
    last_thread_reports<<<4, count / 4>>>(managed<int>(), managed<int>(), false);
}
CASE(total_only_printed) {
    last_thread_reports<<<4, count / 4>>>(managed<int>(), managed<int>(), true);
}

__global__ void keep_largest(int* largest) {
    // diagnosis: forgotten_atomic largest_comes_first
    if (count - thread_index() > *largest) *largest = count - thread_index();
}

CASE(largest_comes_first) {
    keep_largest<<<1, count>>>(managed<int>());
}

__global__ void sum_tiles(const int* values, int* sums) {
    __shared__ int tile[32];
    for (int first = 0; first < count; first += 32) {
        tile[threadIdx.x] = values[first + threadIdx.x];
        __syncthreads();
        // diagnosis: missing_barrier hidden_by_uniform_data
        for (const int each : tile) sums[threadIdx.x] += each;
    }
}

CASE(hidden_by_uniform_data) {
    sum_tiles<<<1, 32>>>(ones(), managed<int>(32));
}

__global__ void add_up(const int* values, int* total) {
    // note: forgotten_atomic nothing_to_lose
    *total += values[threadIdx.x];
}

CASE(nothing_to_lose) {
    add_up<<<1, 32>>>(managed<int>(32), managed<int>());
}

// Row k and column k are written with the values that they have.
__global__ void shortest_paths(int* lengths) {
    __shared__ int tile[8][8];
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    tile[y][x] = lengths[8 * y + x];
    for (int k = 0; k < 8; ++k) {
        __syncthreads();
        // note: missing_barrier harmless_in_shared_memory
        tile[y][x] = min(tile[y][x], tile[y][k] + tile[k][x]);
    }
    lengths[8 * y + x] = tile[y][x];
}

CASE(harmless_in_shared_memory) {
    shortest_paths<<<1, dim3(8, 8)>>>(ones());
}

__global__ void count_in_bins(int* out) {
    __shared__ int bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 4], 1);
    // diagnosis: missing_barrier bins_read_too_early
    if (threadIdx.x < 4) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

CASE(bins_read_too_early) {
    count_in_bins<<<1, 64>>>(managed<int>(4));
}

// It ends with the same labels in both orders.
__global__ void spread_labels(int* labels, int* seen) {
    const int i = threadIdx.x;
    labels[i] = i;
    seen[i] = -9;
    __syncthreads();
    for (bool has_changed = true; __syncthreads_or(has_changed);) {
        if (i > 0) atomicMin(&labels[i - 1], i - 2);
        // note: data_race step_without_its_barrier
        const int label = labels[i];
        has_changed = label != seen[i];
        seen[i] = label;
    }
}

CASE(step_without_its_barrier) {
    spread_labels<<<1, 8>>>(managed<int>(8), managed<int>(8));
}

__global__ void follow(int* links, int* out) {
    links[threadIdx.x] = 0;
    // diagnosis: data_race fails_in_another_order
    if (threadIdx.x > 0) out[links[threadIdx.x - 1]] = 1;
}

CASE(fails_in_another_order) {
    int* links = managed<int>(2);
    links[0] = 3;
    follow<<<1, 2>>>(links, managed<int>());
}

__global__ void clear_and_scatter(int* out) {
    out[threadIdx.x] = 0;
    // diagnosis: data_race two_steps_write
    if (threadIdx.x >= 32) out[threadIdx.x - 32] = 1;
}

CASE(two_steps_write) {
    clear_and_scatter<<<1, 64>>>(managed<int>(64));
}

__global__ void forget_the_block(int* out) {
    // note: conflicting_writes last_writer_wins
    out[threadIdx.x] = thread_index();
}

CASE(last_writer_wins) {
    forget_the_block<<<2, 32>>>(managed<int>(32));
}

// --- Handing over ---

__global__ void take_tickets(int* parts, unsigned* done_count, int* total, bool has_block_fence) {
    parts[blockIdx.x] = 1;
    if (has_block_fence) __threadfence_block();
    if (atomicInc(done_count, gridDim.x) + 1 != gridDim.x) return;
    // note: missing_fence tickets_with_no_fence
    // note: missing_fence tickets_with_a_fence_for_the_block
    for (unsigned i = 0; i < gridDim.x; ++i) *total += parts[i];
}

CASE(tickets_with_no_fence) {
    take_tickets<<<4, 1>>>(managed<int>(4), managed<unsigned>(), managed<int>(), false);
}
CASE(tickets_with_a_fence_for_the_block) {
    take_tickets<<<4, 1>>>(managed<int>(4), managed<unsigned>(), managed<int>(), true);
}

__global__ void count_under_lock(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    // note: missing_fence lock_with_no_fence
    ++*total;
    atomicExch(lock, 0);
}

CASE(lock_with_no_fence) {
    count_under_lock<<<4, 1>>>(managed<int>(), managed<int>());
}

__global__ void count_under_shared_lock(int* total) {
    __shared__ int lock;
    lock = 0;
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    // diagnosis: forgotten_atomic each_block_has_its_own_lock
    ++*total;
    __threadfence();
    atomicExch(&lock, 0);
}

CASE(each_block_has_its_own_lock) {
    count_under_shared_lock<<<2, 1>>>(managed<int>());
}

__global__ void count_between_atomics(int* counts) {
    atomicAdd(&counts[0], 1);
    __threadfence();
    // diagnosis: forgotten_atomic atomics_nearby_order_nothing
    ++counts[1];
    atomicExch(&counts[2], threadIdx.x + 1);
}

CASE(atomics_nearby_order_nothing) {
    count_between_atomics<<<1, 2>>>(managed<int>(3));
}

// --- Volatile ---

__global__ void count_through_volatile(volatile int* total) {
    // diagnosis: forgotten_atomic volatile_in_one_warp
    // diagnosis: forgotten_atomic volatile_across_blocks
    *total = *total + 1;
}

CASE(volatile_in_one_warp) {
    count_through_volatile<<<1, 32>>>(managed<int>());
}
CASE(volatile_across_blocks) {
    count_through_volatile<<<4, 1>>>(managed<int>());
}

__global__ void reduce_in_step(int* sum) {
    __shared__ volatile int values[256];
    const unsigned t = threadIdx.x;
    values[t] = values[t + blockDim.x] = 1;
    __syncthreads();
    // note: missing_syncwarp lanes_in_step
    // diagnosis: missing_barrier warps_in_step
    for (unsigned step = blockDim.x; step > 0; step /= 2) values[t] = values[t] + values[t + step];
    if (t == 0) *sum = values[0];
}

CASE(lanes_in_step) {
    int* sum = managed<int>();
    reduce_in_step<<<1, 32>>>(sum);
    wait_for_gpu();
    REQUIRE(*sum == 64);
}
CASE(warps_in_step) {
    reduce_in_step<<<1, 128>>>(managed<int>());
}
