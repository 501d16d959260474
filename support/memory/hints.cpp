#include "memory/hints.hpp"

#include "memory/check.hpp"

namespace memory {
namespace {

// CUDA 12 names a processor by an int, and CUDA 13 by a struct.
#if CUDART_VERSION >= 13000
cudaMemLocation location_of(int processor) {
    if (processor == host_processor) return {.type = cudaMemLocationTypeHost, .id = 0};
    return {.type = cudaMemLocationTypeDevice, .id = processor};
}
#endif

cudaError_t advise(const void* start, std::size_t size_bytes, cudaMemoryAdvise advice,
                   int processor) {
#if CUDART_VERSION >= 13000
    return cudaMemAdvise(start, size_bytes, advice, location_of(processor));
#else
    return cudaMemAdvise(start, size_bytes, advice, processor);
#endif
}

}  // namespace

int current_device() {
    int device = 0;
    check(cudaGetDevice(&device), "finding the GPU");
    return device;
}

bool has_demand_paging(int device) {
    int concurrent = 0;
    check(cudaDeviceGetAttribute(&concurrent, cudaDevAttrConcurrentManagedAccess, device),
          "asking what the GPU supports");
    return concurrent != 0;
}

cudaError_t prefetch(const void* start, std::size_t size_bytes, int processor,
                     cudaStream_t stream) {
#if CUDART_VERSION >= 13000
    return cudaMemPrefetchAsync(start, size_bytes, location_of(processor), /*flags=*/0, stream);
#else
    return cudaMemPrefetchAsync(start, size_bytes, processor, stream);
#endif
}

cudaError_t advise_for(usage use, const void* start, std::size_t size_bytes, int device) {
    switch (use) {
        case usage::device_only:
            // The first fault in each 2 MiB block then creates the whole block.
            return advise(start, size_bytes, cudaMemAdviseSetPreferredLocation, device);

        case usage::upload:
        case usage::constant:
            // The GPU gets a copy and the host keeps its pages. If the host writes again, the
            // GPU's copy is dropped instead of being carried back.
            return advise(start, size_bytes, cudaMemAdviseSetReadMostly, device);

        case usage::download:
            // Once the host has fetched a page, kernels write to it across the bus. Otherwise old
            // results would travel to the GPU only to be overwritten.
            return advise(start, size_bytes, cudaMemAdviseSetAccessedBy, device);

        case usage::sparse_lookup: {
            // The pages stay on the host, mapped in advance, and only the entries read cross.
            const cudaError_t status =
                advise(start, size_bytes, cudaMemAdviseSetPreferredLocation, host_processor);
            if (status != cudaSuccess) return status;
            return advise(start, size_bytes, cudaMemAdviseSetAccessedBy, device);
        }

        case usage::round_trip:
            // Each side needs the pages in its turn, which is what the driver assumes anyway.
            return cudaSuccess;
    }
    return cudaErrorInvalidValue;
}

}  // namespace memory
