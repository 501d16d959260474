// Shared memory that is within its limits and is set, at times in ways that are easy to miss.
// build with: -O0

#include "../cases.cuh"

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

CASE(limits_and_indirect_writes) {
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

// A block reduction uses extern shared memory, barriers in a loop and __syncthreads_count.
__global__ void block_sums(int* sums, int* odd) {
    extern __shared__ int part[];
    const int t = threadIdx.x;
    part[t] = blockIdx.x * blockDim.x + t;
    const int odd_here = __syncthreads_count(t & 1);
    for (int step = blockDim.x / 2; step > 0; step >>= 1) {
        if (t < step) part[t] += part[t + step];
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = part[0];
        odd[blockIdx.x] = odd_here;
    }
}

// The address of the array is that of its first element, and a cast to a reference names its bytes.
__global__ void as_structure(double* out) {
    extern __shared__ __align__(8) char bytes[];
    reinterpret_cast<padded&>(bytes).value = 2;
    *out = reinterpret_cast<padded*>(&bytes)->value + reinterpret_cast<padded*>(bytes)->value;
}

CASE(dynamic_array_by_address) {
    auto* out = managed<double>();
    as_structure<<<1, 1, sizeof(padded)>>>(out);
    wait_for_gpu();
    REQUIRE(*out == 4);
}

CASE(shared_reduce) {
    int host[6], *out = unset<int>(6);
    block_sums<<<3, 128, 128 * sizeof(int)>>>(out, out + 3);
    OK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int b = 0; b < 3; ++b) REQUIRE(host[b] == b * 128 * 128 + 127 * 64 && host[3 + b] == 64);
}

// A 2D grid transposes a ragged matrix through a static shared tile and __syncthreads.
constexpr int TILE = 8;

__global__ void transpose(const int* in, int* out, int rows, int cols) {
    __shared__ int tile[TILE][TILE + 1];
    int r = blockIdx.y * TILE + threadIdx.y, c = blockIdx.x * TILE + threadIdx.x;
    if (r < rows && c < cols) tile[threadIdx.y][threadIdx.x] = in[r * cols + c];
    __syncthreads();
    r = blockIdx.y * TILE + threadIdx.x;
    c = blockIdx.x * TILE + threadIdx.y;
    if (r < rows && c < cols) out[c * rows + r] = tile[threadIdx.x][threadIdx.y];
}

CASE(shared_transpose) {
    const int rows = 19, cols = 30;
    int host[rows * cols], *in = managed<int>(rows * cols), *out = unset<int>(rows * cols);
    for (int i = 0; i < rows * cols; ++i) in[i] = i;
    transpose<<<dim3(4, 3), dim3(TILE, TILE)>>>(in, out, rows, cols);
    OK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; ++c) REQUIRE(host[c * rows + r] == r * cols + c);
}

// Integer, floating-point and compare-and-swap atomics work on global and shared memory.
struct Totals {
    int bins[4], low, high, winners, owner;
    unsigned bits;
    float f;
    double d;
    unsigned long long big;
};

__global__ void gather(Totals* s) {
    __shared__ int local[4];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 4) local[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&local[i % 4], 1);
    atomicMin(&s->low, -i);
    atomicMax(&s->high, i);
    atomicOr(&s->bits, 1u << (i % 20));
    atomicAdd(&s->f, 0.5f);
    atomicAdd(&s->d, 0.25);
    atomicAdd(&s->big, 1ull << 32);
    if (atomicCAS(&s->owner, 0, i + 1) == 0) atomicAdd(&s->winners, 1);
    __syncthreads();
    if (threadIdx.x < 4) atomicAdd(&s->bins[threadIdx.x], local[threadIdx.x]);
}

CASE(atomics) {
    Totals h, *s = on_device<Totals>();
    gather<<<4, 64>>>(s);
    OK(cudaMemcpy(&h, s, sizeof h, cudaMemcpyDeviceToHost));
    for (int count : h.bins) REQUIRE(count == 64);
    REQUIRE(h.low == -255 && h.high == 255 && h.bits == 0xfffffu);
    REQUIRE(h.f == 128.0f && h.d == 64.0 && h.big == 1ull << 40);
    REQUIRE(h.winners == 1 && h.owner >= 1 && h.owner <= 256);
}
