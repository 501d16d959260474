// What a kernel computes at the edges: conversions, intrinsics, atomics and warp operations.

#include <climits>
#include <cmath>

#include "probe.cuh"

// The body is a kernel, of one block.
#define KERNEL_PROBE(name, thread_count)        \
    __global__ void name##_kernel();            \
    PROBE(name) {                               \
        name##_kernel<<<1, (thread_count)>>>(); \
        ok(cudaDeviceSynchronize());            \
    }                                           \
    __global__ void name##_kernel()

// One observation of what every lane of the first warp gets.
#define SEE_LANES(...) see_lanes(#__VA_ARGS__, (__VA_ARGS__))

namespace {

// Hides a value from the compiler, so that the processor does the work.
template <typename T>
__device__ __attribute__((noinline)) T v(T value) {
    const volatile T hidden = value;
    return hidden;
}

__device__ void see_lanes(const char* what, long long value) {
    __shared__ long long values[32];
    values[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        printf("%s ->", what);
        for (unsigned lane = 0; lane < blockDim.x; ++lane) printf(" %lld", values[lane]);
        printf("\n");
    }
    __syncthreads();
}

constexpr unsigned full = 0xffffffff;

}  // namespace

__device__ unsigned word;
__device__ int number;
__device__ float real;

KERNEL_PROBE(convert_with_rounding, 1) {
    SEE(__float2int_rn(v(2.5f)));
    SEE(__float2int_rn(v(-3.5f)));
    SEE(__float2int_rd(v(-0.1f)));
    SEE(__float2int_ru(v(0.1f)));
    SEE(__float2int_rz(v(1e20f)));
    SEE(__float2int_rz(v(-INFINITY)));
    SEE(__float2int_rn(v(NAN)));
    SEE(__float2uint_rn(v(-1.0f)));
    SEE(__float2uint_rz(v(1e20f)));
    SEE(__float2uint_rz(v(NAN)));
}

KERNEL_PROBE(convert_wide_values, 1) {
    SEE(__double2int_rn(v(2147483647.5)));
    SEE(__double2int_rz(v(double(NAN))));
    SEE(__double2uint_rz(v(double(NAN))));
    SEE(__double2ll_rz(v(1e30)));
    SEE(__double2ll_rz(v(double(NAN))));
    SEE(__float2ll_rn(v(NAN)));
    SEE(__int2float_rn(v(16777217)));
    SEE(__double2float_rn(v(1e300)));
}

KERNEL_PROBE(convert_by_cast, 1) {
    SEE(int(v(-2.9f)));
    SEE(int(v(-1e20f)));
    SEE(int(v(1e20f)));
    SEE(int(v(NAN)));
    SEE(unsigned(v(-1.0f)));
    SEE(float(v(UINT_MAX)));
}

KERNEL_PROBE(bits, 1) {
    SEE(__clz(v(0)));
    SEE(__clzll(v(1LL)));
    SEE(__ffs(v(0)));
    SEE(__ffs(v(INT_MIN)));
    SEE(__popc(v(full)));
    SEE(__brev(v(6U)));
    SEE(__byte_perm(v(0x03020100U), 0x87868584U, v(0x7140U)));
    SEE(__byte_perm(v(0x03020180U), 0x87868584U, v(0xf148U)));
    SEE(__funnelshift_l(v(0x80000000U), 1, v(33U)));
    SEE(__funnelshift_r(v(2U), 1, v(32U)));
}

KERNEL_PROBE(integers, 1) {
    SEE(__mul24(v(0x1800000), v(2)));
    SEE(__umul24(v(0x1ffffffU), v(0x1000U)));
    SEE(__mulhi(v(INT_MIN), v(3)));
    SEE(__umul64hi(v(ULLONG_MAX), v(5ULL)));
    SEE(__sad(v(INT_MIN), v(INT_MAX), 2));
    SEE(min(v(-1), v(1U)));
    SEE(v(-7) / v(2));
    SEE(v(-7) % v(2));
    SEE(v(-8) >> v(1));
}

KERNEL_PROBE(integers_beyond_the_language, 1) {
    SEE(v(1U) << v(32));
    SEE(v(7U) / v(0U));
}

KERNEL_PROBE(reals, 1) {
    SEE(fminf(v(NAN), v(1.0f)));
    SEE(max(v(2.0f), v(NAN)));
    SEE(__saturatef(v(NAN)));
    SEE(__saturatef(v(1.5f)));
    SEE(v(1e-38f) / v(100.0f));
    SEE(sqrtf(v(2.0f)));
    SEE(sqrtf(v(-1.0f)));
    SEE(roundf(v(2.5f)));
    SEE(rintf(v(2.5f)));
    SEE(fmodf(v(-5.5f), v(2.0f)));
    SEE(__fmaf_rn(v(0.1f), v(10.0f), v(-1.0f)));
}

KERNEL_PROBE(reals_at_special_points, 1) {
    SEE(rsqrtf(v(0.0f)));
    SEE(rsqrtf(v(4.0f)));
    SEE(sinpif(v(1.0f)));
    SEE(cospif(v(0.5f)));
    SEE(sinpi(v(1e15)));
    SEE(__fdividef(v(1e38f), v(1e38f)));
    SEE(__powf(v(-2.0f), v(2.0f)));
    SEE(powf(v(-2.0f), v(2.0f)));
    SEE(__logf(v(0.0f)));
    SEE(__expf(v(0.0f)));
}

KERNEL_PROBE(atomics_wrap, 1) {
    SEE(word = 3, atomicInc(&word, 3), word);
    SEE(word = 9, atomicInc(&word, 3), word);
    SEE(word = 0, atomicDec(&word, 3), word);
    SEE(word = 9, atomicDec(&word, 3), word);
    SEE(word = 0, atomicSub(&word, 1), word);
    SEE(number = INT_MAX, atomicAdd(&number, 1), number);
    SEE(number = 1, atomicMin(&number, -1), number);
    SEE(number = 1, atomicCAS(&number, 2, 3), number);
    SEE(real = 16777216, atomicAdd(&real, 1), real);
}

KERNEL_PROBE(warp_shuffles, 32) {
    const int lane = threadIdx.x;
    SEE_LANES(__shfl_sync(full, lane, 35));
    SEE_LANES(__shfl_sync(full, lane, -1));
    SEE_LANES(__shfl_sync(full, lane, 9, 8));
    SEE_LANES(__shfl_up_sync(full, lane, 3));
    SEE_LANES(__shfl_up_sync(full, lane, 3, 8));
    SEE_LANES(__shfl_down_sync(full, lane, 3, 8));
    SEE_LANES(__shfl_xor_sync(full, lane, 5));
}

KERNEL_PROBE(warp_shuffles_too_far, 32) {
    const int lane = threadIdx.x;
    SEE_LANES(__shfl_down_sync(full, lane, v(32)));
    SEE_LANES(__shfl_down_sync(full, lane, v(33)));
    SEE_LANES(__shfl_up_sync(full, lane, v(9), 8));
    SEE_LANES(__shfl_xor_sync(full, lane, v(8), 8));
    SEE_LANES(__shfl_xor_sync(full, lane, v(33)));
    SEE_LANES(__shfl_sync(full, lane, 3, 1));
}

KERNEL_PROBE(warp_votes, 32) {
    const int lane = threadIdx.x;
    int is_same = 0;
    SEE_LANES(__ballot_sync(full, lane % 3) & 0xff);
    SEE_LANES(__ballot_sync(lane < 4 ? 0xf : ~0xfU, 1) & 0xff);
    SEE_LANES(__any_sync(full, lane == 31 ? 4 : 0));
    SEE_LANES(__all_sync(full, lane));
    SEE_LANES(__match_any_sync(full, lane / 2) & 0xff);
    SEE_LANES(__match_any_sync(full, lane % 2 ? 0.0f : -0.0f) & 0xff);
    SEE_LANES(__match_all_sync(full, lane / 31, &is_same));
}

KERNEL_PROBE(warp_is_partial, 5) {
    const int lane = threadIdx.x;
    SEE_LANES(__activemask());
    SEE_LANES(__ballot_sync(full, 1));
    SEE_LANES(__all_sync(full, 1));
    SEE_LANES(__match_any_sync(full, 7));
    SEE_LANES(__shfl_up_sync(full, lane, 1));
    SEE_LANES(__syncthreads_count(lane));
    SEE_LANES(__syncthreads_and(lane + 1));
    SEE_LANES(__syncthreads_or(lane == 4 ? 8 : 0));
}
