#include "pixeltrack/kernels/scan.hpp"

#ifdef __NVCC__
#include <cub/device/device_scan.cuh>
#endif

#include "memory/check.hpp"

namespace pixeltrack {
namespace {

struct saturating_sum {
    __host__ __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
        return a + b < a ? UINT32_MAX : a + b;
    }
};

#ifdef __NVCC__

// With no scratch, this only says how much it needs.
cudaError_t run_scan(scan_scratch& scratch, std::uint32_t* values, int count, cudaStream_t stream) {
    return cub::DeviceScan::ExclusiveScan(scratch.bytes, scratch.size_bytes, values, values,
                                          saturating_sum{}, 0U, count, stream);
}

#else

// The simulator cannot run CUB. It runs one thread at a time, so one thread is as good as many.
__global__ void serial_scan(std::uint32_t* values, int count) {
    std::uint32_t sum = 0;
    for (int i = 0; i < count; ++i) {
        const std::uint32_t value = values[i];
        values[i] = sum;
        sum = saturating_sum{}(sum, value);
    }
}

cudaError_t run_scan(scan_scratch& scratch, std::uint32_t* values, int count, cudaStream_t stream) {
    if (scratch.bytes == nullptr) {
        scratch.size_bytes = 1;
    } else {
        serial_scan<<<1, 1, 0, stream> > >(values, count);
    }
    return cudaGetLastError();
}

#endif

}  // namespace

std::size_t scan_scratch_bytes(std::size_t count) {
    scan_scratch needed;
    memory::check(run_scan(needed, nullptr, static_cast<int>(count), nullptr), "sizing a scan");
    return needed.size_bytes;
}

void exclusive_scan(std::uint32_t* values, std::size_t count, scan_scratch scratch,
                    cudaStream_t stream) {
    memory::check(run_scan(scratch, values, static_cast<int>(count), stream), "launching a scan");
}

}  // namespace pixeltrack
