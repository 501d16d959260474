// Four host threads each drive their own stream and their own attached managed buffer.
// run with: SIM_PLATFORM=kepler
// run with: SIM_PLATFORM=wsl
// run with: SIM_PLATFORM=jetson
// run with: SIM_PLATFORM=hmm

#include <cstdio>
#include <thread>
#include <vector>

#include "../require.cuh"

__global__ void add(int* v, int n, int amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] += amount;
}

static int worker(int id) {
    const int n = 512;
    int* v;
    cudaStream_t s;
    OK(cudaStreamCreate(&s));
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
    return 0;
}

int main() {
    int status[4] = {1, 1, 1, 1};
    std::vector<std::thread> pool;
    pool.reserve(4);
    for (int t = 0; t < 4; ++t) pool.emplace_back([&status, t] { status[t] = worker(t + 1); });
    for (auto& t : pool) t.join();
    for (int s : status) REQUIRE(s == 0);
    return 0;
}
