// Right uses of a thread's stack and of functions' addresses, each close to a mistake.
// build with: -O0

#include <new>

#include "../cases.cuh"

// --- Local arrays ---

struct message {
    int length;
    int words[1];
};

struct point {
    __device__ point() : x(7) {}
    int x;
};

__device__ int sum(const int* first, const int* last) {
    int total = 0;
    for (; first != last; ++first) total += *first;
    return total;
}

__global__ void use_arrays(int* out, int count) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, row[4] = {1, 1, 1, 1}, *words = out;
    for (int i = 0; i < count; ++i) words[0] += grid[0][i] + (&grid[0][0])[i];
    out[1] = sum(&row[0], &row[4]) + sum(row, &(row[count - 2])) + int(sizeof row);

    alignas(64) char bytes[21];
    message* header = new (bytes) message;
    for (int i = 0; i < 4; ++i) header->words[i] = i;
    out[2] = header->words[3] + int(reinterpret_cast<size_t>(bytes) % 64);

    union {
        int both[2];
        long long whole;
    } pair = {{2, 3}};
    point points[2];
    const int fixed[] = {5, 6};
    const auto copied = [=](const int words[2]) { return words[1] + row[3]; };
    out[3] = sum(pair.both, pair.both + 2) + (points + 1)->x + copied(fixed);

    switch (count) {
        case 0:
            int jumped[2];
            out[4] = sum(jumped, jumped);
            break;
        default:
            for (int again = 0; again < 2; ++again) {
                int fresh[3] = {again};
                __syncthreads();
                out[4] += sum(fresh, fresh + 3);
            }
    }
}

__global__ void use_large_array(int* out, int count) {
    int large[100'000];
    for (int i = 0; i < count; ++i) large[i] = 1;
    *out = sum(large, large + count);
}

CASE(local_arrays) {
    int* out = managed<int>(6);
    use_arrays<<<1, 1>>>(out, 6);
    use_large_array<<<1, 1>>>(out + 5, 100'000);
    wait_for_gpu();
    REQUIRE(out[0] == 42 && out[1] == 24 && out[2] == 3 && out[3] == 19 && out[4] == 1);
    REQUIRE(out[5] == 100'000);
}

// --- Recursion that nvcc makes a loop of, that is shallow, or that has room ---

__device__ int count_down(int n, int total) {
    return n == 0 ? total : count_down(n - 1, total + 1);
}

__device__ int add_up(int n) {
    if (n == 0) return 0;
    const int below = add_up(n - 1);
    return below + 1;
}

// Only the first call takes stack, and it is never deep.
__device__ void visit(int n, int* visits) {
    if (n > 0) {
        visit(0, visits);
        *visits += 1;
        visit(n - 1, visits);
    } else {
        visits[1] += 1;
    }
}

__device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

template <int level>
__device__ float unrolled(float x) {
    if constexpr (level == 0) {
        return x;
    } else {
        constexpr int next = level - 1;
        return 1 + unrolled<next>(x);
    }
}

__device__ float deep(int n) {
    return n == 0 ? 0 : 1 + deep(n - 1);
}

__global__ void recurse(int* out, int depth) {
    int* mine = out + 4 * threadIdx.x;
    mine[0] = count_down(depth, 0) + add_up(depth) + fibonacci(12) + int(unrolled<80>(0));
    visit(depth, mine + 1);
    mine[3] = int(deep(20));
}

__global__ void recurse_deeply(int* out, int depth) {
    *out = int(deep(depth));
}

CASE(recursion) {
    int* out = managed<int>(9);
#ifdef __OPTIMIZE__
    const int depth = 50'000;
#else
    const int depth = 1000;
#endif
    recurse<<<1, 2>>>(out, depth);
    wait_for_gpu();
    REQUIRE(out[4] == 2 * depth + 144 + 80 && out[5] == depth && out[7] == 20);
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 16 << 10));
    recurse_deeply<<<1, 1>>>(out + 8, 500);
    wait_for_gpu();
    REQUIRE(out[8] == 500);
    OK(cudaDeviceSetLimit(cudaLimitStackSize, 1024));
}

// --- Objects with virtual functions ---

struct material {
    __host__ __device__ virtual float stress() const { return 0; }
};

struct steel : material {
    float modulus = 200;
    __host__ __device__ float stress() const override { return modulus; }
};

struct rubber final : material {
    __host__ __device__ float stress() const override { return 1; }
};

__host__ __device__ float stress_of(const material& piece) {
    return piece.stress();
}

// None of these calls goes through the table.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
__global__ void use_host_objects(const steel* built, steel copy, const rubber* last, float* out) {
    *out = built->modulus + built->steel::stress() + copy.stress() + last->stress();
}

__global__ void rebuild(steel* piece, float* out) {
    const steel local = *piece;
    new (piece) steel(local);
    *out = stress_of(*piece) + stress_of(local);
}

CASE(objects) {
    float* out = managed<float>(2);
    steel* piece = new (managed<steel>()) steel;
    REQUIRE(stress_of(*piece) == 200);
    use_host_objects<<<1, 1>>>(piece, steel(), new (managed<rubber>()) rubber, out);
    rebuild<<<1, 1>>>(piece, out + 1);
    wait_for_gpu();
    REQUIRE(out[0] == 601 && out[1] == 400 && piece->modulus == 200 && stress_of(steel()) == 200);
}

// --- Pointers to functions ---

using operation = float (*)(float);

__device__ float doubled(float x) {
    return 2 * x;
}
__device__ float tripled(float x) {
    return 3 * x;
}
__host__ __device__ float halved(float x) {
    return x / 2;
}
__device__ operation doubled_on_device = doubled;

__device__ float call(operation chosen, float x) {
    return chosen(x);
}

template <operation fixed>
__global__ void apply(operation chosen, float* out) {
    *out = halved(call(fixed, call(chosen, 1)));
}

CASE(function_pointers) {
    float* out = managed<float>();
    operation chosen = halved;
    REQUIRE(chosen(4) == 2);
    OK(cudaMemcpyFromSymbol(&chosen, doubled_on_device, sizeof chosen));
    apply<tripled><<<1, 1>>>(chosen, out);
    wait_for_gpu();
    REQUIRE(*out == 3);
}

// --- Functions that lack a `return`, whose results nobody uses ---

#pragma GCC diagnostic ignored "-Wreturn-type"

__host__ __device__ bool count_zeros(const int* values, int count, int* zeros) {
    for (int i = 0; i < count; ++i) *zeros += values[i] == 0;
}

__global__ void count_in_kernel(const int* values, int* zeros) {
    count_zeros(values, 10, zeros);
}

CASE(missing_return) {
    int* values = managed<int>(100);
    int* zeros = managed<int>();
    count_zeros(values, 10, zeros);
    count_in_kernel<<<1, 1>>>(values, zeros);
    wait_for_gpu();
    REQUIRE(*zeros == 20);
}
