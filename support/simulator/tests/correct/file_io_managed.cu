// fwrite, fread, write and read work on managed pages that are untouched or resident on the device.
// run with: SIM_PLATFORM=kepler
// run with: SIM_PLATFORM=wsl
// run with: SIM_PLATFORM=jetson
// run with: SIM_PLATFORM=hmm

#include <unistd.h>
#include <cstdio>

#include "../require.cuh"

__global__ void add(int* v, int n, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] += amount;
}

int main() {
    const int n = 1 << 16;  // large enough for stdio to hand the pointer straight to the system
    const ssize_t bytes = n * sizeof(int);
    int *a, *b;
    OK(cudaMallocManaged(&a, bytes));
    OK(cudaMallocManaged(&b, bytes));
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
    OK(cudaFree(a));
    OK(cudaFree(b));
    return 0;
}
