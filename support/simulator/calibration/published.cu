// Our own versions of programs whose profiles have been published. The argument names one;
// experiments.cpp says whose measurements each stands for. Each checks its own result.

#include <map>
#include <stdexcept>
#include <string>

#ifdef __NVCC__
#include "trace/cupti/recorder.hpp"
#endif

namespace {

void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void expect(bool is_right) {
    if (!is_right) throw std::runtime_error("a result is wrong");
}

void wait() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

template <typename T>
T* managed_array(int count) {
    // A GPU may be shared, so never crowd it.
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes));
    if (count * sizeof(T) > free_bytes / 2)
        throw std::runtime_error("the GPU has too little free memory");
    T* values = nullptr;
    check(cudaMallocManaged(&values, count * sizeof(T)));
    return values;
}

#if CUDART_VERSION >= 13000
const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
const cudaMemLocation host = {cudaMemLocationTypeHost, 0};
#else
const int gpu = 0;
const int host = cudaCpuDeviceId;
#endif

// The last 0 is CUDA 13's flags and CUDA 12's stream.
template <typename T>
void prefetch(const T* values, int count, decltype(gpu) destination) {
    check(cudaMemPrefetchAsync(values, count * sizeof(T), destination,
                               0));  // NOLINT(modernize-use-nullptr)
}

__device__ int first_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ int stride() {
    return gridDim.x * blockDim.x;
}

__global__ void fill(float* x, float* y, int count) {
    for (int i = first_index(); i < count; i += stride()) {
        x[i] = 1;
        y[i] = 2;
    }
}

__global__ void add(const float* a, const float* b, float* sum, int count) {
    for (int i = first_index(); i < count; i += stride()) sum[i] = a[i] + b[i];
}

__global__ void increment(int* values, int count) {
    for (int i = first_index(); i < count; i += stride()) ++values[i];
}

struct add_options {
    int block_count = 4096;
    int block_size = 256;
    int launch_count = 1;
    bool fills_on_gpu = false;
    bool prefetches = false;
};

void add_arrays(const add_options& how) {
    const int count = 1 << 20;
    float* x = managed_array<float>(count);
    float* y = managed_array<float>(count);
    if (how.fills_on_gpu) fill<<<how.block_count, how.block_size>>>(x, y, count);
    for (int i = 0; i < count && !how.fills_on_gpu; ++i) {
        x[i] = 1;
        y[i] = 2;
    }
    if (how.prefetches) {
        prefetch(x, count, gpu);
        prefetch(y, count, gpu);
    }
    for (int i = 0; i < how.launch_count; ++i)
        add<<<how.block_count, how.block_size>>>(x, y, y, count);
    wait();
    for (int i = 0; i < count; ++i) expect(y[i] == 2 + how.launch_count);
}

void four_arrays() {
    const int count = 1 << 20;
    float* arrays[4];
    for (float*& each : arrays) each = managed_array<float>(count);
    for (int i = 0; i < count; ++i) {
        for (float* each : arrays) each[i] = 1;
    }
    add<<<4096, 256>>>(arrays[0], arrays[1], arrays[2], count);
    wait();
    for (int i = 0; i < count; ++i) expect(arrays[2][i] == 2);
}

void small_buffers(bool is_read_mostly) {
    const int count = 1 << 16;
    float* a = managed_array<float>(count);
    float* b = managed_array<float>(count);
    float* c = managed_array<float>(count);
    for (float* input : {a, b}) {
        for (int i = 0; i < count; ++i) input[i] = i % 100;
    }
    for (const float* input : {a, b}) {
        if (is_read_mostly)
            check(cudaMemAdvise(input, count * sizeof(float), cudaMemAdviseSetReadMostly, gpu));
        prefetch(input, count, gpu);
    }
    add<<<64, 1024>>>(a, b, c, count);
    wait();
    prefetch(c, count, host);
    wait();
    for (int i = 0; i < count; ++i) {
        // The order of these reads decides which faults come, so no compiler may change it.
        const auto read = [&](const volatile float* values) { return values[i]; };
        const float first = read(a);
        const float second = read(b);
        expect(read(c) == first + second);
    }
}

void large_array(bool prefetches) {
    const int count = 32 << 20;
    int* values = managed_array<int>(count);
    memset(values, 0, count * sizeof(int));
    if (prefetches) prefetch(values, count, gpu);
    increment<<<256, 256>>>(values, count);
    if (prefetches) prefetch(values, count, host);
    wait();
    for (int i = 0; i < count; ++i) expect(values[i] == 1);
}

void run(const std::string& name) {
    const std::map<std::string, void (*)()> programs = {
        {"add", [] { add_arrays({}); }},
        {"add_prefetched", [] { add_arrays({.prefetches = true}); }},
        {"add_filled_on_gpu", [] { add_arrays({.fills_on_gpu = true}); }},
        {"add_100_times", [] { add_arrays({.launch_count = 100}); }},
        {"add_one_thread", [] { add_arrays({.block_count = 1, .block_size = 1}); }},
        {"add_one_block", [] { add_arrays({.block_count = 1}); }},
        {"four_arrays", four_arrays},
        {"small_buffers", [] { small_buffers(false); }},
        {"small_buffers_read_mostly", [] { small_buffers(true); }},
        {"large_array", [] { large_array(false); }},
        {"large_array_prefetched", [] { large_array(true); }}};
    if (!programs.contains(name)) throw std::runtime_error("there is no program '" + name + "'");
#ifdef __NVCC__
    trace::cupti_recorder recorder;
    programs.at(name)();
    recorder.finish();
#else
    programs.at(name)();
#endif
}

}  // namespace

int main(int argc, char** argv) {
    try {
        run(argc == 2 ? argv[1] : "");
        return 0;
    } catch (const std::exception& error) {
        fprintf(stderr, "published: %s\n", error.what());
        return 1;
    }
}
