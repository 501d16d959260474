#include "pixeltrack/kernels/scan.hpp"

#include <numeric>
#include <utility>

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

// The simulator cannot run CUB, so one block stands in for it, a piece of the array to each thread.
// A single thread would give the same sums, but its modelled time would dwarf the whole pipeline's.
constexpr unsigned scan_threads = 1024;

static __global__ void block_scan(std::uint32_t* values, std::size_t count) {
    __shared__ std::uint32_t piece_sums[scan_threads];
    const auto scan = [](std::uint32_t* first, std::uint32_t* end, std::uint32_t sum) {
        for (; first != end; ++first) sum = saturating_sum{}(sum, std::exchange(*first, sum));
    };
    std::uint32_t* first = values + count * threadIdx.x / scan_threads;
    std::uint32_t* end = values + count * (threadIdx.x + 1) / scan_threads;

    piece_sums[threadIdx.x] = std::accumulate(first, end, 0U, saturating_sum{});
    __syncthreads();
    if (threadIdx.x == 0) scan(piece_sums, piece_sums + scan_threads, 0);
    __syncthreads();
    scan(first, end, piece_sums[threadIdx.x]);
}

void exclusive_scan(std::uint32_t* values, std::size_t count, std::string_view /*name*/,
                    step_context& context) {
    // clang-format off
    block_scan<<<1, scan_threads, 0, context.stream()>>>(values, count);
    // clang-format on
    memory::check(cudaGetLastError(), "launching a scan");
}

#endif

}  // namespace pixeltrack
