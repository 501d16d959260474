__device__ int offset = 3;

extern "C" __global__ void add(int* values, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += offset;
}
