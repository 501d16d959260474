// Shared memory that is within its limits, and is set in ways that are easy to miss.
// build with: -O0

#include "../require.cuh"

constexpr int count = 8 << 10;  // 32 KiB of floats

template <int value>
__global__ void use_both(float* out) {
    __shared__ float tile[count];
    extern __shared__ float rest[];
    tile[threadIdx.x] = rest[threadIdx.x] = value;
    __syncthreads();
    out[blockIdx.x] = tile[0] + rest[0];
}

struct padded {
    char tag;
    double value;
};

__attribute__((noinline)) __device__ float2 pair_of(float x) {
    return {x, 2 * x};
}

__global__ void set_indirectly(padded* copied, float* out) {
    __shared__ float2 returned;
    __shared__ float sine;
    __shared__ float cosine;
    __shared__ padded record;
    returned = pair_of(3);
    sincosf(out[0], &sine, &cosine);
    record.tag = 'a';
    record.value = 2;
    __syncthreads();
    *copied = record;
    out[0] = returned.y + sine + cosine;
}

int main() {
    float* out = managed<float>(2);
    set_indirectly<<<1, 1>>>(managed<padded>(), out);
    wait_for_gpu();
    REQUIRE(out[0] == 7);

    // Each kernel has the limit to itself.
    use_both<1><<<2, 1, 16 << 10>>>(out);
    use_both<2><<<2, 1, 16 << 10>>>(out);
    OK(cudaFuncSetAttribute(use_both<3>, cudaFuncAttributeMaxDynamicSharedMemorySize, 32 << 10));
    use_both<3><<<2, 1, 32 << 10>>>(out);
    wait_for_gpu();
    REQUIRE(out[1] == 6);
}
