// Kernels whose threads combine their results, with barriers, shuffles and atomics.

#include "simulator/calibration/checks/timed_case.cuh"

__global__ void sum_by_halving(int count, const float* in, float* block_sums) {
    __shared__ float partial[block_size];
    const int t = threadIdx.x, i = 2 * blockIdx.x * block_size + t;
    partial[t] = (i < count ? in[i] : 0) + (i + block_size < count ? in[i + block_size] : 0);
    __syncthreads();
    for (int half = block_size / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) block_sums[blockIdx.x] = partial[0];
}

TIMED(reduction_tree) {
    const int count = 2'500'000, blocks = blocks_for(count, 2 * block_size);
    const auto in = random_floats(count), sums = device_array(blocks);
    return time_us([&] { sum_by_halving<<<blocks, block_size>>>(count, in.get(), sums.get()); });
}

__global__ void dot_by_shuffles(int count, const float* x, const float* y, float* total) {
    float sum = 0;
    for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) sum += x[i] * y[i];
    for (int lanes = 16; lanes > 0; lanes /= 2) sum += __shfl_down_sync(~0U, sum, lanes);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

TIMED(dot_product_shuffles) {
    const int count = 8'000'000;
    const auto x = random_floats(count), y = random_floats(count, 1), total = device_array(1);
    return time_us([&] {
        check(cudaMemsetAsync(total.get(), 0, sizeof(float)));
        dot_by_shuffles<<<512, block_size>>>(count, x.get(), y.get(), total.get());
    });
}

__global__ void sum_by_atomics(int count, const float* in, float* total) {
    const int i = thread_index();
    if (i < count) atomicAdd(total, in[i]);
}

TIMED(reduction_one_atomic) {
    const int count = 300'000;
    const auto in = random_floats(count), total = random_floats(1);
    return time_us(
        [&] { sum_by_atomics<<<blocks_for(count), block_size>>>(count, in.get(), total.get()); });
}

// Hillis and Steele's prefix sum, within each block.
__global__ void scan_blocks(const float* in, float* out) {
    __shared__ float sums[2][block_size];
    const int t = threadIdx.x;
    int from = 0;
    sums[from][t] = in[thread_index()];
    for (int distance = 1; distance < block_size; distance *= 2, from = 1 - from) {
        __syncthreads();
        sums[1 - from][t] = sums[from][t] + (t >= distance ? sums[from][t - distance] : 0);
    }
    out[thread_index()] = sums[from][t];
}

TIMED(prefix_sum) {
    const int count = 1 << 20;
    const auto in = random_floats(count), out = device_array(count);
    return time_us([&] { scan_blocks<<<blocks_for(count), block_size>>>(in.get(), out.get()); });
}

constexpr int bin_count = 256;

__global__ void count_in_global(int count, const unsigned char* pixels, unsigned* bins) {
    for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) {
        atomicAdd(&bins[pixels[i]], 1);
    }
}

__global__ void count_in_shared(int count, const unsigned char* pixels, unsigned* bins) {
    static_assert(bin_count == block_size);
    __shared__ unsigned block_bins[bin_count];
    block_bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) {
        atomicAdd(&block_bins[pixels[i]], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], block_bins[threadIdx.x]);
}

static double time_histogram(void (*kernel)(int, const unsigned char*, unsigned*), int count) {
    // Middle greys are the commonest, as in a photograph.
    const auto pixels = device_array(count, [](int i) {
        return static_cast<unsigned char>(128 * (fraction(2 * i) + fraction(2 * i + 1) * 0.99f));
    });
    const auto bins = device_array<unsigned>(bin_count);
    return time_us([&] {
        check(cudaMemsetAsync(bins.get(), 0, bin_count * sizeof(unsigned)));
        kernel<<<400, block_size>>>(count, pixels.get(), bins.get());
    });
}

TIMED(histogram_global) {
    return time_histogram(count_in_global, 2'000'000);
}
TIMED(histogram_shared) {
    return time_histogram(count_in_shared, 6'000'000);
}
