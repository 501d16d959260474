#include "pixeltrack/kernels/scan.hpp"

#ifdef __NVCC__
#include <cub/device/device_scan.cuh>
#endif

namespace pixeltrack {
namespace {

struct saturating_sum {
    __host__ __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
        return a + b < a ? UINT32_MAX : a + b;
    }
};

}  // namespace

#ifdef __NVCC__

void exclusive_scan(std::uint32_t* values, std::size_t count, std::string_view name,
                    step_context& context) {
    std::size_t scratch_bytes = 0;
    const auto scan = [&](std::byte* scratch) {
        memory::check(
            cub::DeviceScan::ExclusiveScan(scratch, scratch_bytes, values, values, saturating_sum{},
                                           0U, static_cast<int>(count), context.stream()),
            "launching a scan");
    };
    scan(nullptr);  // with no scratch, CUB only says how much it needs
    scan(context.scratch<std::byte>(name, scratch_bytes));
}

#else

// The simulator cannot run CUB. It runs one thread at a time, so one thread is as good as many.
static __global__ void serial_scan(std::uint32_t* values, std::size_t count) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t value = values[i];
        values[i] = sum;
        sum = saturating_sum{}(sum, value);
    }
}

void exclusive_scan(std::uint32_t* values, std::size_t count, std::string_view /*name*/,
                    step_context& context) {
    // clang-format off
    serial_scan<<<1, 1, 0, context.stream()>>>(values, count);
    // clang-format on
    memory::check(cudaGetLastError(), "launching a scan");
}

#endif

}  // namespace pixeltrack
