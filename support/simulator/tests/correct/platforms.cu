// What works on every kind of machine.
// run with: SIM_PLATFORM=kepler
// run with: SIM_PLATFORM=wsl
// run with: SIM_PLATFORM=jetson
// run with: SIM_PLATFORM=hmm

#include <unistd.h>

#include <thread>

#include "../cases.cuh"
#include "../elementwise.cuh"

const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};

// Attaching buffers lets the host use one while a kernel works on another, on every platform class.
CASE(attach_to_stream) {
    const int n = 1024;
    int *busy = managed<int>(n), *idle = managed<int>(n);
    cudaStream_t s = new_stream();
    cudaStream_t other = new_stream();
    REQUIRE(cudaStreamAttachMemAsync(nullptr, busy, 0, cudaMemAttachSingle) != cudaSuccess);
    REQUIRE(cudaGetLastError() != cudaSuccess);
    OK(cudaStreamAttachMemAsync(s, busy, 0, cudaMemAttachSingle));
    OK(cudaStreamAttachMemAsync(other, idle, 0, cudaMemAttachSingle));
    OK(cudaDeviceSynchronize());

    fill<<<4, 256, 0, s>>>(busy, n, 1);
    for (int i = 0; i < n; ++i) idle[i] = 2;  // its own stream has no work
    OK(cudaStreamSynchronize(s));
    for (int i = 0; i < n; ++i) REQUIRE(busy[i] + idle[i] == 3);
    OK(cudaFree(busy));
    OK(cudaFree(idle));
    OK(cudaStreamDestroy(s));
    OK(cudaStreamDestroy(other));
}

// fwrite, fread, write and read work on managed pages that are untouched or resident on the device.
CASE(file_io_managed) {
    const int n = 1 << 16;  // large enough for stdio to hand the pointer straight to the system
    const ssize_t bytes = n * sizeof(int);
    int *a = unset<int>(n, true), *b = unset<int>(n, true);
    std::FILE *file = std::tmpfile(), *raw = std::tmpfile();
    REQUIRE(file && raw);
    for (int i = 0; i < n; ++i) a[i] = i;

    add<<<n / 256, 256>>>(a, n, 1);
    OK(cudaDeviceSynchronize());
    REQUIRE(std::fwrite(a, sizeof(int), n, file) == (size_t)n);  // source on the device
    std::fseek(file, 0, SEEK_SET);
    REQUIRE(std::fread(b, sizeof(int), n, file) == (size_t)n);  // target never touched

    add<<<n / 256, 256>>>(b, n, 1);
    add<<<n / 256, 256>>>(a, n, 100);
    OK(cudaDeviceSynchronize());
    REQUIRE(write(fileno(raw), b, bytes) == bytes);
    REQUIRE(lseek(fileno(raw), 0, SEEK_SET) == 0);
    REQUIRE(read(fileno(raw), a, bytes) == bytes);  // target on the device
    for (int i = 0; i < n; ++i) REQUIRE(a[i] == i + 2);

    std::fclose(file);
    std::fclose(raw);
}

// Prefetch and device-side advice succeed exactly when concurrentManagedAccess is set.
CASE(hints_by_platform) {
    const size_t bytes = 256 * sizeof(int);
    int concurrent, *v = managed<int>(256);
    OK(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, 0));
    for (int i = 0; i < 256; ++i) v[i] = i;
    const cudaError_t expected = concurrent ? cudaSuccess : cudaErrorInvalidDevice;
    REQUIRE(cudaMemAdvise(v, bytes, cudaMemAdviseSetPreferredLocation, gpu) == expected);
    REQUIRE(cudaMemPrefetchAsync(v, bytes, gpu, 0) == expected);
    REQUIRE(cudaGetLastError() == expected);
    add<<<1, 256>>>(v, 256, 2);
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < 256; ++i) REQUIRE(v[i] == i + 2);
}

// Four host threads each drive their own stream and their own attached managed buffer.
static void worker(int id) {
    const int n = 512;
    int* v;
    cudaStream_t s = new_stream();
    OK(cudaMallocManaged(&v, n * sizeof(int), cudaMemAttachHost));
    OK(cudaStreamAttachMemAsync(s, v));
    OK(cudaStreamSynchronize(s));
    for (int i = 0; i < n; ++i) v[i] = i;
    for (int round = 1; round <= 3; ++round) {
        add<<<2, 256, 0, s>>>(v, n, id);
        OK(cudaStreamSynchronize(s));
        for (int i = 0; i < n; ++i) REQUIRE(v[i] == i + round * id);
    }
    OK(cudaFree(v));
    OK(cudaStreamDestroy(s));
}

CASE(host_threads_managed) {
    std::thread pool[4];
    for (int t = 0; t < 4; ++t) pool[t] = std::thread(worker, t + 1);
    for (auto& t : pool) t.join();
}

// __managed__ scalars and arrays keep their initial values and are shared by host and kernels.
__managed__ int scale = 3;
__device__ __managed__ int table[64];
__managed__ unsigned total;

__global__ void build() {
    table[threadIdx.x] = scale * threadIdx.x;
    atomicAdd(&total, 1u);
}

CASE(managed_variable) {
    REQUIRE(scale == 3 && total == 0);
    scale = 5;
    build<<<1, 64>>>();
    OK(cudaDeviceSynchronize());
    REQUIRE(total == 64);
    for (int i = 0; i < 64; ++i) REQUIRE(table[i] == 5 * i);
    cudaPointerAttributes where;
    OK(cudaPointerGetAttributes(&where, table));
    REQUIRE(where.type == cudaMemoryTypeManaged);
}
