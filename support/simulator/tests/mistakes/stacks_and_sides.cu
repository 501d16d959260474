// Mistakes with a thread's own stack, and with the addresses of functions.
// build with: -O0

#include <array>
#include <new>

#include "../cases.cuh"

// --- Local arrays ---

struct pending_list {
    int items[4];
    int count = 0;

    __device__ void push(int item) {
        // diagnosis: out_of_bounds array_in_struct
        items[count++] = item;
    }
};

__global__ void overrun(int* out, int way, int index) {
    int row[8] = {}, grid[2][3] = {};
    std::array<int, 4> boxed = {};
    pending_list pending;
    // diagnosis: out_of_bounds local_written
    // diagnosis: out_of_bounds local_far_beyond
    // diagnosis: out_of_bounds local_before_start
    if (way == 0) row[index] = 1;
    // diagnosis: out_of_bounds local_rows_read
    if (way == 1) *out = grid[1][index];
    // diagnosis: out_of_bounds local_std_array
    if (way == 2) *out = boxed[index];
    // diagnosis: out_of_bounds local_loop_one_too_far
    for (int i = 0; way == 3 && i <= 8; ++i) row[i] = i;
    for (int i = 0; way == 4 && i < index; ++i) pending.push(i);
    *out += row[0] + pending.count;
}

void run_overrun(int way, int index) {
    overrun<<<1, 1>>>(managed<int>(), way, index);
    wait_for_gpu();
}

CASE(local_written) {
    run_overrun(0, 8);
}
CASE(local_far_beyond) {
    run_overrun(0, 1 << 28);
}
CASE(local_before_start) {
    run_overrun(0, -1);
}
CASE(local_rows_read) {
    run_overrun(1, 3);
}
CASE(local_std_array) {
    run_overrun(2, 4);
}
CASE(local_loop_one_too_far) {
    run_overrun(3, 0);
}
CASE(array_in_struct) {
    run_overrun(4, 5);
}

__device__ int visit(short* first, int step, int count) {
    int total = 0;
    // diagnosis: out_of_bounds local_read_by_pointer
    for (int i = 0; step < 0 && i < count; ++i) total += first[i * step];
    // diagnosis: out_of_bounds local_written_by_pointer
    for (int i = 0; step > 0 && i < count; ++i) first[i * step] = 1;
    return total;
}

__global__ void overrun_by_pointer(int* out, int step, int count) {
    short list[6] = {};
    // diagnosis: out_of_bounds local_copied_into
    if (step == 0) memcpy(list, out, count);
    *out = visit(&list[0], step, count);
}

CASE(local_written_by_pointer) {
    overrun_by_pointer<<<1, 1>>>(managed<int>(), 1, 7);
}
CASE(local_read_by_pointer) {
    overrun_by_pointer<<<1, 1>>>(managed<int>(), -1, 2);
}
CASE(local_copied_into) {
    overrun_by_pointer<<<1, 1>>>(managed<int>(4), 0, 16);
}

// --- Recursion ---

__device__ float with_array(const float* table, int level) {
    if (level == 0) return 0;
    float partial[32];
    for (int k = 0; k < 32; ++k) partial[k] = table[k] + float(level);
    // diagnosis: stack_overflow large_frames
    const float below = with_array(table, level - 1);
    return below + partial[level % 32];
}

__device__ float product(int n) {
    // diagnosis: stack_overflow small_frames
    // diagnosis: stack_overflow raised_too_little
    return n < 2 ? 1 : 1.01F * product(n - 1);
}

__device__ void fill_afterwards(float* values, int n) {
    if (n == 0) return;
    __syncthreads();
    // diagnosis: stack_overflow work_afterwards
    fill_afterwards(values, n - 1);
    if (threadIdx.x == 0) values[0] += 1;
}

// On one line, since the stack may run out anywhere in it.
// clang-format off
__device__ int ping(int n);
__device__ int (*pong)(int) = ping;
// diagnosis: stack_overflow runaway
__device__ int ping(int n) { return n == -1 ? 0 : pong(n + 2); }
// clang-format on

__global__ void recurse(float* values, int way, int depth) {
    if (way == 0) values[32 + threadIdx.x] = with_array(values, depth);
    if (way == 1) values[threadIdx.x] = product(depth);
    if (way == 2) fill_afterwards(values, depth);
    if (way == 3) values[threadIdx.x] = float(ping(depth));
}

void run_recursion(int way, int depth) {
    recurse<<<1, 2>>>(managed<float>(34), way, depth);
    wait_for_gpu();
}

CASE(large_frames) {
    run_recursion(0, 10);
}
CASE(small_frames) {
    run_recursion(1, 100);
}
CASE(work_afterwards) {
    run_recursion(2, 100);
}
CASE(runaway) {
    run_recursion(3, 0);
}

CASE(raised_too_little) {
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    run_recursion(1, 1000);
}

// --- Virtual functions, and pointers to functions ---

struct material {
    __host__ __device__ virtual float stress(float strain) const = 0;
};

struct steel : material {
    float modulus = 200;
    __host__ __device__ float stress(float strain) const override;
};

__host__ __device__ float steel::stress(float strain) const {
    return modulus * strain;
}

__host__ __device__ float stress_of(const material& piece) {
    // diagnosis: object_from_other_side built_on_host
    // diagnosis: object_from_other_side built_on_both_sides
    // diagnosis: object_from_other_side copied_to_device
    // diagnosis: object_from_other_side passed_as_argument
    // diagnosis: object_from_other_side built_in_kernel
    // diagnosis: object_from_other_side copied_to_host
    return piece.stress(2);
}

__global__ void build(steel* where) {
    new (where) steel;
}
__global__ void load(const steel* piece, float* out) {
    *out = stress_of(*piece);
}
// NOLINTNEXTLINE(performance-unnecessary-value-param)
__global__ void load_copy(steel piece, float* out) {
    *out = stress_of(piece);
}

CASE(built_on_host) {
    load<<<1, 1>>>(new (managed<steel>()) steel, managed<float>());  // BUG
}

CASE(built_on_both_sides) {
    build<<<1, 1>>>(managed<steel>());
    built_on_host();
}

CASE(copied_to_device) {
    const steel piece;
    steel* copy = managed<steel>();
    OK(cudaMemcpy(copy, &piece, sizeof piece, cudaMemcpyDefault));
    load<<<1, 1>>>(copy, managed<float>());
}

CASE(passed_as_argument) {
    load_copy<<<1, 1>>>(steel(), managed<float>());
}

CASE(built_in_kernel) {
    steel* piece = managed<steel>();
    build<<<1, 1>>>(piece);
    wait_for_gpu();
    REQUIRE(stress_of(*piece) == 400);
}

CASE(copied_to_host) {
    steel* piece = managed<steel>();
    build<<<1, 1>>>(piece);
    alignas(steel) char copy[sizeof(steel)];
    OK(cudaMemcpy(copy, piece, sizeof copy, cudaMemcpyDefault));
    REQUIRE(stress_of(*reinterpret_cast<steel*>(copy)) == 400);
}

__device__ float doubled(float x) {
    return 2 * x;
}
__host__ __device__ float halved(float x) {
    return x / 2;
}

__global__ void apply(float (*operation)(float), float* value) {
    // diagnosis: function_from_other_side pointer_from_host
    *value = operation(*value);
}

__global__ void choose(float (**operation)(float)) {
    *operation = halved;
}

CASE(pointer_from_host) {
    float (*const chosen)(float) = doubled;  // BUG
    apply<<<1, 1>>>(chosen, managed<float>());
}

CASE(pointer_from_kernel) {
    auto* chosen = managed<float (*)(float)>();
    choose<<<1, 1>>>(chosen);
    wait_for_gpu();
    // diagnosis: function_from_other_side pointer_from_kernel
    REQUIRE((*chosen)(4) == 2);
}
