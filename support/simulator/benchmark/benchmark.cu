// What the simulator costs, with every check on. One measurement a run, so that each has a peak
// of memory of its own.
//
//   benchmark stencil MIB   a kernel against its serial loop, on two grids of that size
//   benchmark array MIB     one managed array: filled, incremented by a kernel, and read

#include <sys/resource.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "simulator/benchmark/stencil.hpp"

namespace {

__global__ void relax(const float* from, float* to, size_t side) {
    const size_t x = blockIdx.x * blockDim.x + threadIdx.x;
    const size_t y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x == 0 || y == 0 || x + 1 >= side || y + 1 >= side) return;
    const size_t i = y * side + x;
    to[i] = 0.25F * (from[i - 1] + from[i + 1] + from[i - side] + from[i + side]);
}

__global__ void increment(int* values, size_t count) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count) ++values[i];
}

void require(bool condition, const char* failure) {
    if (condition) return;
    fprintf(stderr, "benchmark: %s\n", failure);
    exit(1);
}

template <typename T>
T* managed_array(size_t count) {
    T* values = nullptr;
    require(cudaMallocManaged(&values, count * sizeof(T)) == cudaSuccess,
            "out of memory. Use a smaller size, or raise SIM_HOST_MEMORY");
    return values;
}

// Processor time, which other work on the machine disturbs less than it does the clock.
template <typename Work>
double seconds_for(Work work) {
    const clock_t start = clock();
    work();
    return double(clock() - start) / CLOCKS_PER_SEC;
}

// Disturbance only ever adds, so the least of several times is the one that repeats.
template <typename Work>
double least_seconds_for(Work work) {
    double least_s = INFINITY;
    for (int i = 0; i < 15; ++i) least_s = std::min(least_s, seconds_for(work));
    return least_s;
}

long peak_mib() {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

void measure_stencil(size_t size_mib) {
    const auto side = size_t(sqrt(double(size_mib << 20) / sizeof(float)));
    float* from = managed_array<float>(side * side);
    float* to = managed_array<float>(side * side);
    for (size_t i = 0; i < side * side; ++i) from[i] = float(i % 97);

    const dim3 block(32, 8);
    const dim3 grid((side + block.x - 1) / block.x, (side + block.y - 1) / block.y);
    const double kernel_s = least_seconds_for([&] {
        relax<<<grid, block>>>(from, to, side);
        require(cudaDeviceSynchronize() == cudaSuccess, "the kernel failed");
    });
    const long simulator_mib = peak_mib();

    std::vector<float> expected(side * side);
    const double serial_s = least_seconds_for([&] { relax_serially(from, expected.data(), side); });
    require(std::equal(expected.begin(), expected.end(), to), "the two stencils disagree");
    printf("stencil, two grids of %4zu MiB  %7.3f s  %5ld MiB  %.1f times the serial loop\n",
           size_mib, kernel_s, simulator_mib, kernel_s / serial_s);
}

void measure_array(size_t size_mib) {
    const size_t count = (size_mib << 20) / sizeof(int);
    const double total_s = seconds_for([&] {
        int* values = managed_array<int>(count);
        std::fill_n(values, count, 0);
        increment<<<(count + 255) / 256, 256>>>(values, count);
        require(cudaDeviceSynchronize() == cudaSuccess, "the kernel failed");
        require(size_t(std::count(values, values + count, 1)) == count, "wrong values");
    });
    printf("managed array of      %4zu MiB  %7.3f s  %5ld MiB\n", size_mib, total_s, peak_mib());
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view name = argc == 3 ? argv[1] : "";
    const long size_mib = argc == 3 ? strtol(argv[2], nullptr, 10) : 0;
    require(size_mib > 0 && (name == "stencil" || name == "array"),
            "usage: benchmark stencil|array MIB");
    (name == "stencil" ? measure_stencil : measure_array)(size_mib);
}
