// Code that shares memory between threads with no barrier, and is right.
// build with: -O0

#include "../cases.cuh"
#include "../elementwise.cuh"

constexpr int count = 1000;

__global__ void raise_flags(int* flag, char* bytes, short* shorts) {
    __shared__ bool has_any;
    has_any = true;
    *flag = 1;
    if (thread_index() < count) {
        ++bytes[thread_index()];  // four threads to a word
        shorts[thread_index()] += 2;
    }
}

CASE(flags_and_narrow_elements) {
    int* flag = managed<int>();
    char* bytes = managed<char>(count);
    short* shorts = managed<short>(count);
    raise_flags<<<8, 128>>>(flag, bytes, shorts);
    wait_for_gpu();
    REQUIRE(*flag == 1 && bytes[count - 1] == 1 && shorts[count - 1] == 2);
}

__host__ __device__ int root_of(const int* parents, int node) {
    while (parents[node] != node) node = parents[node];
    return node;
}

__global__ void join_neighbours(int* parents) {
    if (thread_index() + 1 >= count) return;
    for (int a = thread_index(), b = a + 1;
         (a = root_of(parents, a)) != (b = root_of(parents, b));) {
        atomicCAS(&parents[max(a, b)], max(a, b), min(a, b));
    }
}

CASE(reads_beside_atomics) {
    int* parents = managed<int>(count);
    for (int i = 0; i < count; ++i) parents[i] = i;
    join_neighbours<<<8, 128>>>(parents);
    wait_for_gpu();
    for (int i = 0; i < count; ++i) REQUIRE(root_of(parents, i) == 0);
}

__global__ void count_under_lock(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    ++*total;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void last_block_sums(int* parts, unsigned* done_count) {
    parts[blockIdx.x] = blockIdx.x;
    __threadfence();
    if (atomicInc(done_count, gridDim.x) != gridDim.x - 1) return;
    for (unsigned i = 1; i < gridDim.x; ++i) parts[0] += parts[i];
}

CASE(fences) {
    int* values = managed<int>(10);
    count_under_lock<<<3, 40>>>(values, values + 1);
    wait_for_gpu();
    REQUIRE(values[1] == 120);
    last_block_sums<<<10, 1>>>(values, managed<unsigned>());
    wait_for_gpu();
    REQUIRE(values[0] == 45);
}

__global__ void wait_for_later_threads(int* counter, volatile int* flag) {
    if (threadIdx.x == 0) {
        while (atomicAdd(counter, 0) == 0) {
        }
        while (*flag == 0) {
        }
    }
    if (threadIdx.x == 40) atomicAdd(counter, 1);
    if (threadIdx.x == 70) *flag = 1;
}

CASE(spinning_within_a_block) {
    wait_for_later_threads<<<1, 96>>>(managed<int>(), managed<int>());
    wait_for_gpu();
}

__global__ void reduce_in_a_warp(int* sums) {
    __shared__ int values[64];
    const int t = threadIdx.x;
    values[t] = t;
    __syncthreads();
    if (t >= 32) return;
    volatile int* in_step = values;
    for (int distance = 32; distance > 0; distance /= 2) {
        const int sum = in_step[t] + in_step[t + distance];
        __syncwarp();
        in_step[t] = sum;
        __syncwarp();
    }
    if (t == 0) sums[0] = in_step[0];
    __syncthreads();  // which half of the block has left before

    values[t] = t;
    for (int distance = 16; distance > 0; distance /= 2) {
        __syncwarp();
        if (t < distance) values[t] += values[t + distance];
    }
    if (t == 0) sums[1] = values[0];
}

CASE(warp_reductions) {
    int* sums = managed<int>(2);
    reduce_in_a_warp<<<1, 64>>>(sums);
    wait_for_gpu();
    REQUIRE(sums[0] == 2016 && sums[1] == 496);
}

// The spare threads do nothing after the bounds check, so they might as well have returned.
__global__ void reverse_twice(int* values, int* spare, int size) {
    __shared__ int staged[64];
    const int i = threadIdx.x;
    staged[i] = i < size ? values[i] : 0;
    if (i < size) {
        for (int turn = 0; turn < 2; ++turn) {
            __syncthreads();
            values[i] = staged[size - 1 - i];
            __syncthreads();
            staged[i] = values[i] + 1;
        }
    } else {
        spare[i] = 1;
    }
}

CASE(barriers_inside_a_bounds_check) {
    int* values = managed<int>(40);
    values[0] = 7;
    reverse_twice<<<1, 64>>>(values, managed<int>(64), 40);
    wait_for_gpu();
    REQUIRE(values[0] == 8 && values[39] == 1);
}

__global__ void subtract_next(int* differences, int* has_any) {
    const int next = __shfl_down_sync(~0U, threadIdx.x * 3, 1);
    if (threadIdx.x + 1 < blockDim.x) differences[threadIdx.x] = next - threadIdx.x * 3;
    *has_any |= 1;
}

CASE(undefined_values_that_go_unused) {
    int* differences = managed<int>(20);
    subtract_next<<<1, 20>>>(differences, managed<int>());
    wait_for_gpu();
    REQUIRE(differences[18] == 3);
}

__global__ void take_turns(int* total) {
    for (unsigned turn = 0; turn < blockDim.x; ++turn) {
        if (threadIdx.x == turn) ++*total;
        __syncthreads();
    }
}

CASE(barriers_order_global_memory) {
    int* total = managed<int>();
    take_turns<<<1, 50>>>(total);
    take_turns<<<1, 50>>>(total);
    wait_for_gpu();
    REQUIRE(*total == 100);
}

__global__ void add_atomically(int* total, char* own, const char* table) {
    atomicAdd_system(total, 1);
    own[2 * threadIdx.x] = *table;
}

CASE(streams_and_host_side_by_side) {
    int* total = managed<int>();
    char* bytes = managed<char>(66);
    cudaStream_t streams[2];
    for (int i = 0; i < 2; ++i) {
        OK(cudaStreamCreate(&streams[i]));
        add_atomically<<<1, 32, 0, streams[i]>>>(total, bytes + i, bytes + 64);
    }
    bytes[65] = bytes[64];
    __sync_fetch_and_add(total, 100);
    wait_for_gpu();
    REQUIRE(*total == 164);
}
