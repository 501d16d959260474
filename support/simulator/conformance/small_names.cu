// Memory pools, the L2 cache's policy, and inline PTX.

#include <cstdint>

#include "probe.cuh"

namespace {

__global__ void read_registers() {
    unsigned lane = 0, below = 0, up_to = 0, own = 0, from = 0, above = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm volatile("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    asm("mov.b32 %0, %%lanemask_le;" : "=r"(up_to));
    asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own));
    asm("mov.u32 %0, %%lanemask_ge;" : "=r"(from));
    asm("mov.u32 %0, %%lanemask_gt;" : "=r"(above));
    asm volatile("membar.gl;\n\t" ::: "memory");
    asm volatile("bar.sync 0;");
    if (threadIdx.x == 2 && threadIdx.y == 7)
        printf("lane -> %u %x %x %x %x %x\n", lane, below, up_to, own, from, above);
}

}  // namespace

PROBE(inline_ptx) {
    read_registers<<<1, dim3(5, 9)>>>();
    SEE(cudaDeviceSynchronize());
}

PROBE(pool_access_and_size) {
    cudaMemPool_t pool = nullptr;
    ok(cudaDeviceGetMemPool(&pool, 0));
    std::uint64_t bytes = 1 << 30;
    ok(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
    const auto size = [&](cudaMemPoolAttr attribute) {
        return ok(cudaMemPoolGetAttribute(pool, attribute, &bytes)), bytes;
    };
    void* memory = nullptr;
    SEE(cudaMallocAsync(&memory, 1000, nullptr), size(cudaMemPoolAttrUsedMemCurrent));
    SEE(cudaFreeAsync(memory, nullptr), cudaDeviceSynchronize(),
        size(cudaMemPoolAttrUsedMemCurrent));
    SEE(size(cudaMemPoolAttrReservedMemCurrent));
    SEE(cudaMemPoolTrimTo(pool, 0), size(cudaMemPoolAttrReservedMemCurrent));
    SEE(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));

    cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtNone};
    SEE(cudaMemPoolSetAccess(pool, &access, 1));
    SEE(cudaMemPoolGetAccess(&access.flags, pool, &access.location), access.flags);
    SEE(cudaMemPoolSetAccess(pool, &access, 1));
    SEE(access.location.id = 99, cudaMemPoolSetAccess(pool, &access, 1));
}

PROBE(policy_of_the_cache) {
    const cudaDeviceProp card = properties();
    const size_t most_bytes = card.persistingL2CacheMaxSize;
    size_t bytes = 0;
    SEE(8.0 * most_bytes / card.l2CacheSize);
    SEE(card.accessPolicyMaxWindowSize);
    SEE(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 2 * most_bytes));
    SEE(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, most_bytes));
    SEE(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize), bytes == most_bytes);

    cudaStream_t stream = new_stream();
    cudaStreamAttrValue value = {};
    cudaAccessPolicyWindow& window = value.accessPolicyWindow;
    const auto set = [&] {
        return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
    };
    window = {on_device(4096), 4096, 0.5F, cudaAccessPropertyPersisting, cudaAccessPropertyNormal};
    SEE(set());
    SEE(window.hitRatio = 2, set());
    SEE(window.hitRatio = 1, window.missProp = cudaAccessPropertyPersisting, set());
    SEE(window.missProp = cudaAccessPropertyStreaming, window.num_bytes = 1 << 30, set());
    SEE(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value),
        window.num_bytes);
    SEE(cudaCtxResetPersistingL2Cache());
}
