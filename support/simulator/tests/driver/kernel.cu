__device__ int offset = 3;

extern "C" __global__ void add(int* values, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] += offset;
}

extern "C" __global__ void reverse(int* values, int) {
    __shared__ int tile[256];
    tile[threadIdx.x] = threadIdx.x + 1;
    if (blockIdx.x == 0) values[threadIdx.x] = tile[255 - threadIdx.x];
}
