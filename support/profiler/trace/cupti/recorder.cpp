#include "trace/cupti/recorder.hpp"

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "trace/cupti/collector.hpp"
#include "trace/cupti/library.hpp"
#include "trace/cupti/silence.hpp"
#include "trace/file.hpp"

namespace trace {
namespace {

constexpr std::size_t buffer_bytes = 4 << 20;

// CUPTI's callbacks take no argument of ours, and come on a thread of its own.
struct recording {
    const cupti_library cupti;
    std::string path;
    header first;
    std::vector<gap> refused;
    std::uint64_t start_ns = 0;

    std::mutex lock;  // for these two
    std::optional<cupti_collector> collector;
    std::size_t dropped_count = 0;
};

recording& the_recording() {
    static recording& only = *new recording;  // a last buffer may come while the program exits
    return only;
}

void check(CUptiResult result) {
    if (result == CUPTI_SUCCESS) return;
    throw std::runtime_error("CUPTI cannot trace: " + the_recording().cupti.reason_for(result));
}

void check(cudaError_t result) {
    if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

// malloc's alignment covers the 8 bytes that records need.
void CUPTIAPI give_buffer(std::uint8_t** buffer, std::size_t* size_bytes,
                          std::size_t* max_records) {
    *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
    *size_bytes = *buffer != nullptr ? buffer_bytes : 0;
    *max_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size_bytes*/, std::size_t used_bytes) {
    recording& active = the_recording();
    const std::lock_guard held(active.lock);
    CUpti_Activity* activity = nullptr;
    while (active.collector && used_bytes != 0 &&
           active.cupti.get_next_record(buffer, used_bytes, &activity) == CUPTI_SUCCESS) {
        active.collector->add(*activity);
    }
    std::size_t dropped_count = 0;
    active.cupti.get_dropped_count(context, stream, &dropped_count);
    active.dropped_count += dropped_count;
    std::free(buffer);
}

}  // namespace

cupti_recorder::cupti_recorder() {
    const char* path = std::getenv("GPU_TRACE");
    if (path == nullptr || *path == '\0') return;
    recording& active = the_recording();
    const cupti_library& cupti = active.cupti;

    // NVTX hands its ranges to the library that this names.
    setenv("NVTX_INJECTION64_PATH", cupti.path().c_str(), /*overwrite=*/0);

    // This starts the driver but makes no context, which is when counters can be configured.
    cudaDeviceProp properties = {};
    check(cudaGetDeviceProperties(&properties, 0));
    check(cupti.register_callbacks(give_buffer, take_buffer));
    check(cupti.get_timestamp(&active.start_ns));
    active.collector.emplace(active.start_ns);

    active.refused = start_paging_counters(cupti);
    check(cupti.enable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    check(cupti.enable(CUPTI_ACTIVITY_KIND_MEMCPY));
    // A refusal of these makes the timeline poorer, and a count of zero harder to believe.
    for (const auto kind :
         {CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_MEMORY2, CUPTI_ACTIVITY_KIND_MARKER}) {
        cupti.enable(kind);
    }

    // The header is complete only at the end. Until then the file is one that was cut short.
    active.path = std::filesystem::absolute(path);
    active.first = {.source = origin::measured, .platform = properties.name};
    const writer unfinished(active.path, active.first);
    is_recording_ = true;
}

void cupti_recorder::finish() {
    if (!std::exchange(is_recording_, false)) return;
    recording& active = the_recording();
    check(cudaDeviceSynchronize());
    std::uint64_t end_ns = 0;
    check(active.cupti.get_timestamp(&end_ns));
    check(active.cupti.flush_all(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));

    const std::lock_guard held(active.lock);
    auto collector = std::exchange(active.collector, std::nullopt);
    if (!collector) return;
    if (active.dropped_count != 0) {
        throw std::runtime_error("CUPTI dropped " + std::to_string(active.dropped_count) +
                                 " records, so its counts would be too low");
    }
    const std::vector<record> records = collector->take_records();
    // Some virtual machines accept every request, and then report nothing that the GPU did.
    const auto is_gpu_work = [](const record& each) {
        return std::holds_alternative<kernel>(each) || std::holds_alternative<copy>(each);
    };
    if (std::ranges::none_of(records, is_gpu_work)) {
        throw std::runtime_error("CUPTI reported no kernel and no copy");
    }
    note_gaps(active.first, active.refused, records);
    writer file(active.path, active.first);
    for (const record& each : records) file.write(each);
    file.finish({end_ns - active.start_ns});
}

}  // namespace trace
