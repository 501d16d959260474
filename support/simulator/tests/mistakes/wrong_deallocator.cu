// Memory from cudaMallocHost is released with delete[].

#include <cuda_runtime.h>
#include <cstdio>

int main() {
    float* staging;
    cudaMallocHost(&staging, 512 * sizeof(float));
    staging[0] = 1.0f;
    std::printf("%f\n", staging[0]);
    // diagnosis: wrong_deallocator
    delete[] staging;  // BUG: needs cudaFreeHost
    return 0;
}
