// A managed struct holds a malloc pointer that the kernel follows (illegal where
// pageableMemoryAccess is 0).

#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

struct Series {
    int length;
    float* values;
};

__global__ void halve(Series* s) {
    // diagnosis: kernel_uses_host_memory
    if ((int)threadIdx.x < s->length) s->values[threadIdx.x] *= 0.5f;
}

int main() {
    Series* s;
    cudaMallocManaged(&s, sizeof(Series));
    s->length = 100;
    s->values = static_cast<float*>(std::calloc(100, sizeof(float)));  // BUG: not managed
    halve<<<1, 128>>>(s);
    cudaDeviceSynchronize();
    std::free(s->values);
    cudaFree(s);
    return 0;
}
