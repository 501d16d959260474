// Shuffles, ballot and votes give the right value in every lane of two warps.

#include <cstdio>

#include "../require.cuh"

struct Lane {
    int down, butterfly, scan, broadcast, any, all;
    unsigned ballot;
};

__global__ void exchange(Lane* out) {
    const unsigned full = 0xffffffffu;
    const int t = threadIdx.x, lane = t % warpSize;
    Lane r;
    r.down = __shfl_down_sync(full, t, 4);
    r.butterfly = t;
    for (int m = 16; m > 0; m /= 2) r.butterfly += __shfl_xor_sync(full, r.butterfly, m);
    r.scan = 1;
    for (int d = 1; d < 32; d *= 2) {
        int below = __shfl_up_sync(full, r.scan, d);
        if (lane >= d) r.scan += below;
    }
    r.broadcast = __shfl_sync(full, t, 3, 8);
    r.ballot = __ballot_sync(full, lane % 4 == 0);
    r.any = __any_sync(full, t == 40) != 0;
    r.all = __all_sync(full, t < 40) != 0;
    __syncwarp();
    out[t] = r;
}

int main() {
    Lane host[64], *out;
    OK(cudaMalloc(&out, sizeof host));
    exchange<<<1, 64>>>(out);
    OK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    for (int t = 0; t < 64; ++t) {
        const int lane = t % 32, warp = t / 32;
        REQUIRE(host[t].down == (lane < 28 ? t + 4 : t));
        REQUIRE(host[t].butterfly == 496 + 1024 * warp);
        REQUIRE(host[t].scan == lane + 1);
        REQUIRE(host[t].broadcast == t / 8 * 8 + 3);
        REQUIRE(host[t].ballot == 0x11111111u);
        REQUIRE(host[t].any == warp && host[t].all == 1 - warp);
    }
    OK(cudaFree(out));
    return 0;
}
