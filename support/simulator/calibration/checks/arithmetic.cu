// Kernels that do much with each value that they read.

#include <cmath>

#include "simulator/calibration/checks/timed_case.cuh"

constexpr int order = 384, tile = 16;

__global__ void multiply_directly(int n, const float* a, const float* b, float* c) {
    const int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

__global__ void multiply_by_tiles(int n, const float* a, const float* b, float* c) {
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    const int x = threadIdx.x, y = threadIdx.y;
    const int column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
    float sum = 0;
    for (int first = 0; first < n; first += tile) {
        a_tile[y][x] = a[row * n + first + x];
        b_tile[y][x] = b[(first + y) * n + column];
        __syncthreads();
        for (int k = 0; k < tile; ++k) sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

static double time_product(void (*kernel)(int, const float*, const float*, float*)) {
    const int count = order * order;
    const auto a = random_floats(count), b = random_floats(count, 1), c = device_array(count);
    const dim3 grid(order / tile, order / tile), block(tile, tile);
    return time_us([&] { kernel<<<grid, block>>>(order, a.get(), b.get(), c.get()); });
}

TIMED(matrix_product_naive) {
    return time_product(multiply_directly);
}
TIMED(matrix_product_tiled) {
    return time_product(multiply_by_tiles);
}

constexpr int radius = 2, span = 2 * radius + 1;
__constant__ float weights[span * span];

__global__ void convolve(int width, int height, const float* in, float* out) {
    const int x = thread_index(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int dy = 0; dy < span; ++dy) {
        for (int dx = 0; dx < span; ++dx) {
            const int column = x + dx - radius, row = y + dy - radius;
            if (column < 0 || column >= width || row < 0 || row >= height) continue;
            sum += weights[dy * span + dx] * in[row * width + column];
        }
    }
    out[y * width + x] = sum;
}

TIMED(convolution_constant) {
    const int width = 1024, height = 768;
    const auto in = random_floats(width * height), out = device_array(width * height);
    check(cudaMemcpyToSymbol(weights, pinned_floats(span * span).get(), sizeof weights));
    const dim3 grid(blocks_for(width, 32), blocks_for(height, 8)), block(32, 8);
    return time_us([&] { convolve<<<grid, block>>>(width, height, in.get(), out.get()); });
}

// A body's w is its mass.
__global__ void attract(int count, const float4* bodies, float3* accelerations) {
    const int i = thread_index();
    if (i >= count) return;
    const float4 self = bodies[i];
    float3 sum = {0, 0, 0};
    for (int j = 0; j < count; ++j) {
        const float4 other = bodies[j];
        const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
        const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-6f);
        const float pull = other.w * inverse * inverse * inverse;
        sum = {sum.x + dx * pull, sum.y + dy * pull, sum.z + dz * pull};
    }
    accelerations[i] = sum;
}

TIMED(n_body) {
    const int count = 2500;
    const auto bodies = device_array(count, [](int i) {
        return make_float4(fraction(3 * i), fraction(3 * i + 1), fraction(3 * i + 2), 1 + i % 5);
    });
    const auto out = device_array<float3>(count);
    return time_us(
        [&] { attract<<<blocks_for(count), block_size>>>(count, bodies.get(), out.get()); });
}

__device__ float normal_cdf(float x) {
    return 0.5f * erfcf(-0.70710678f * x);
}

__global__ void price_options(int count, const float* spots, const float* strikes,
                              const float* years, float* calls, float* puts) {
    const int i = thread_index();
    if (i >= count) return;
    const float rate = 0.02f, volatility = 0.3f, spot = spots[i], strike = strikes[i], t = years[i];
    const float spread = volatility * sqrtf(t), discounted = strike * expf(-rate * t);
    const float d = (logf(spot / strike) + (rate + 0.5f * volatility * volatility) * t) / spread;
    const float call = spot * normal_cdf(d) - discounted * normal_cdf(d - spread);
    calls[i] = call;
    puts[i] = call - spot + discounted;
}

TIMED(black_scholes) {
    const int count = 1'500'000;
    const auto spots = device_array(count, [](int i) { return 5 + 25 * fraction(3 * i); });
    const auto strikes = device_array(count, [](int i) { return 1 + 99 * fraction(3 * i + 1); });
    const auto years = device_array(count, [](int i) { return 0.25f + 9 * fraction(3 * i + 2); });
    const auto calls = device_array(count), puts = device_array(count);
    return time_us([&] {
        price_options<<<blocks_for(count), block_size>>>(count, spots.get(), strikes.get(),
                                                         years.get(), calls.get(), puts.get());
    });
}

__global__ void escape_times(int width, int height, int limit, int* out) {
    const int column = thread_index(), row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height) return;
    const float real = 3.0f * column / width - 2.1f, imaginary = 2.4f * row / height - 1.2f;
    float x = 0, y = 0;
    int steps = 0;
    for (; steps < limit && x * x + y * y < 4; ++steps) {
        const float next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    out[row * width + column] = steps;
}

TIMED(mandelbrot) {
    const int width = 800, height = 600;
    const auto out = device_array<int>(width * height);
    const dim3 grid(blocks_for(width, 16), blocks_for(height, 16)), block(16, 16);
    return time_us([&] { escape_times<<<grid, block>>>(width, height, 500, out.get()); });
}

__global__ void integrate_arctangent(int steps, double* sums) {
    const double width = 1.0 / steps;
    double sum = 0;
    for (int i = thread_index(); i < steps; i += gridDim.x * blockDim.x) {
        const double x = (i + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    sums[thread_index()] = sum * width;
}

TIMED(pi_in_double) {
    const int blocks = 512;
    const auto sums = device_array<double>(blocks * block_size);
    return time_us([&] { integrate_arctangent<<<blocks, block_size>>>(40'000'000, sums.get()); });
}

__global__ void stretch_keys(int count, int rounds, unsigned* keys) {
    const int i = thread_index();
    if (i >= count) return;
    unsigned key = keys[i];
    for (int round = 0; round < rounds; ++round) key = scramble(key + round);
    keys[i] = key;
}

TIMED(integer_hash) {
    const int count = 500'000;
    const auto keys = device_array(count, scramble);
    return time_us(
        [&] { stretch_keys<<<blocks_for(count), block_size>>>(count, 100, keys.get()); });
}
