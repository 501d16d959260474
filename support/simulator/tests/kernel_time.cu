// Kernels that each have one thing to limit them. Every one runs twice, and so finds a warm cache.

#include "cases.cuh"
#include "elementwise.cuh"

constexpr int block_size = 256;
constexpr int block_count = 1056;
constexpr int thread_count = block_size * block_count;

__global__ void stream(float* to, const float* from, int stride) {
    to[thread_index()] = from[thread_index() * stride];
}

__global__ void wide_stream(float4* to, const float4* from, int count) {
    for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) to[i] = from[i];
}

template <typename T>
__global__ void chain(float* to, int rounds) {
    T value = thread_index();
    for (int round = 0; round < rounds; ++round) value = value * T(0.99) + T(0.5);
    to[thread_index()] = value;
}

__global__ void sines(float* to, bool is_fast) {
    float value = thread_index() % 7;
    for (int round = 0; round < 20; ++round) value = is_fast ? __sinf(value) : sinf(value);
    to[thread_index()] = value;
}

// Lanes in runs of `run_length` take the same side.
__global__ void branches(float* to, int run_length) {
    float value = 1;
    if (thread_index() / run_length % 2 == 0) {
        for (int round = 0; round < 100; ++round) value = value * 0.99F + 0.5F;
    } else {
        for (int round = 0; round < 100; ++round) value = value * value * 0.1F;
    }
    to[thread_index()] = value;
}

__global__ void banks(float* to, int stride) {
    __shared__ float values[1024];
    for (int i = threadIdx.x; i < 1024; i += block_size) values[i] = i;
    __syncthreads();
    float sum = 0;
    for (int round = 0; round < 32; ++round)
        sum += values[(threadIdx.x * stride + 33 * round) % 1024];
    to[thread_index()] = sum;
}

__global__ void add_atomically(float* sums, int count) {
    atomicAdd(sums + thread_index() % count, 1.0F);
}

__global__ void count_atomically(int* count) {
    atomicAdd(count, 1);
}

__global__ void histogram(int* bins, const int* keys) {
    atomicAdd(bins + keys[thread_index()], 1);
}

// The test reads the launches from the trace, and their names from the output.
#define TIMED(name, ...)                         \
    do {                                         \
        std::puts(#name);                        \
        for (int i = 0; i < 2; ++i) __VA_ARGS__; \
        wait_for_gpu();                          \
    } while (false)

CASE(kernels) {
    auto* to = on_device<float>(4 * thread_count);
    auto* from = on_device<float>(32 * thread_count);
    auto* to4 = reinterpret_cast<float4*>(to);
    auto* from4 = reinterpret_cast<float4*>(from);
    float* pinned = nullptr;
    OK(cudaMallocHost(&pinned, thread_count * sizeof(float)));

    TIMED(tiny, stream<<<1, 32>>>(to, from, 1));
    TIMED(small_blocks, stream<<<thread_count / 8, 8>>>(to, from, 1));
    TIMED(coalesced, stream<<<block_count, block_size>>>(to, from, 1));
    TIMED(strided, stream<<<block_count, block_size>>>(to, from, 32));
    TIMED(remote, stream<<<block_count, block_size>>>(to, pinned, 1));
    TIMED(remote_atomics, add_atomically<<<16, block_size>>>(pinned, 1));
    TIMED(wide, wide_stream<<<block_count, block_size>>>(to4, from4, thread_count));
    TIMED(one_warp, wide_stream<<<1, 32>>>(to4, from4, thread_count));
    TIMED(floats, chain<float><<<block_count, block_size>>>(to, 200));
    TIMED(doubles, chain<double><<<block_count, block_size>>>(to, 200));
    TIMED(exact_sines, sines<<<block_count, block_size>>>(to, false));
    TIMED(fast_sines, sines<<<block_count, block_size>>>(to, true));
    TIMED(whole_warps, branches<<<block_count, block_size>>>(to, 32));
    TIMED(split_warps, branches<<<block_count, block_size>>>(to, 1));
    TIMED(all_banks, banks<<<block_count / 4, block_size>>>(to, 1));
    TIMED(one_bank, banks<<<block_count / 4, block_size>>>(to, 32));
    TIMED(spread_atomics, add_atomically<<<block_count, block_size>>>(to, thread_count));
    TIMED(one_float, add_atomically<<<block_count, block_size>>>(to, 1));
    TIMED(one_integer, count_atomically<<<block_count, block_size>>>(on_device<int>(1)));
    TIMED(one_bin, histogram<<<block_count, block_size>>>(on_device<int>(256),
                                                          on_device<int>(thread_count)));
}

__global__ void queue_up(int* count, int* order) {
    order[atomicAdd(count, 1)] = thread_index();
}

CASE(order) {
    constexpr int count = 2 * block_size;
    int* order = on_device<int>(count);
    queue_up<<<2, block_size>>>(on_device<int>(1), order);
    int found[count];
    OK(cudaMemcpy(found, order, sizeof found, cudaMemcpyDeviceToHost));
    std::printf("%d %d %d\n", found[0], found[1], found[count - 1]);
}

CASE(device) {
    cudaDeviceProp properties = {};
    OK(cudaGetDeviceProperties(&properties, 0));
    std::printf("%d\n", properties.multiProcessorCount);
}
