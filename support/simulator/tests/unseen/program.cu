// A right program whose threads synchronise where the simulator cannot see it.

#include <unistd.h>

#include <cassert>
#include <thread>

void raise_flag();
void await_flag();

__global__ void fill(int* value) {
    *value = 1;
}

int main() {
    int* value = nullptr;
    cudaMallocManaged(&value, sizeof *value);
    const auto produce = [&] {
        fill<<<1, 1>>>(value);
        cudaDeviceSynchronize();
    };
    const auto consume = [&] { assert(*value == 1); };

#if defined(_OPENMP)
#pragma omp parallel num_threads(2)
    {
#pragma omp single
        produce();
        consume();
    }
#elif defined(PIPE)
    int ends[2];
    char byte = 0;
    assert(PIPE == 0);
    const std::jthread other([&] { assert(read(ends[0], &byte, 1) == 1), consume(); });
    produce();
    assert(write(ends[1], "", 1) == 1);
#else
    const std::jthread other([&] { await_flag(), consume(); });
    produce();
    raise_flag();
#endif
}
