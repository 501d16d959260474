#include "trace/cupti/recorder.hpp"

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <utility>
#include <vector>

#include "trace/cupti/decode.hpp"
#include "trace/file.hpp"

namespace trace {
namespace {

constexpr std::size_t buffer_bytes = 4 << 20;

// CUPTI's callbacks take no argument of ours, and come on a thread of its own.
struct recording {
    std::mutex lock;
    std::optional<writer> file;
    std::uint64_t start_ns = 0;
    std::size_t dropped_count = 0;
};

recording& the_recording() {
    static recording& only = *new recording;  // a last buffer may come while the program exits
    return only;
}

std::string reason_for(CUptiResult result) {
    const char* reason = "an unknown error";
    cuptiGetResultString(result, &reason);
    return reason;
}

void check(CUptiResult result) {
    if (result != CUPTI_SUCCESS)
        throw std::runtime_error("CUPTI cannot trace: " + reason_for(result));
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
    while (active.file &&
           cuptiActivityGetNextRecord(buffer, used_bytes, &activity) == CUPTI_SUCCESS) {
        if (const auto decoded = decode_activity(*activity, active.start_ns))
            active.file->write(*decoded);
    }
    std::size_t dropped_count = 0;
    cuptiActivityGetNumDroppedRecords(context, stream, &dropped_count);
    active.dropped_count += dropped_count;
    std::free(buffer);
}

CUptiResult configure_paging_counters() {
    std::vector<CUpti_ActivityUnifiedMemoryCounterConfig> counters;
    for (const auto kind : {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT,
                            CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT}) {
        counters.push_back({CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_SINGLE_DEVICE, kind,
                            /*deviceId=*/0, /*enable=*/1});
    }
    return cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size());
}

}  // namespace

cupti_recorder::cupti_recorder() {
    const char* path = std::getenv("GPU_TRACE");
    if (path == nullptr || *path == '\0') return;

    // This starts the driver but makes no context, which is when counters can be configured.
    cudaDeviceProp properties = {};
    check(cudaGetDeviceProperties(&properties, 0));
    CUptiResult paging = configure_paging_counters();
    check(cuptiActivityRegisterCallbacks(give_buffer, take_buffer));
    if (paging == CUPTI_SUCCESS)
        paging = cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
    if (paging != CUPTI_SUCCESS) {
        std::fprintf(stderr, "CUPTI cannot count unified memory here: %s\n",
                     reason_for(paging).c_str());
    }
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    check(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY));

    recording& active = the_recording();
    const std::lock_guard held(active.lock);
    check(cuptiGetTimestamp(&active.start_ns));
    active.file.emplace(path, header{.source = origin::measured,
                                     .platform = properties.name,
                                     .has_paging = paging == CUPTI_SUCCESS});
    is_recording_ = true;
}

void cupti_recorder::finish() {
    if (!std::exchange(is_recording_, false)) return;
    check(cudaDeviceSynchronize());
    std::uint64_t end_ns = 0;
    check(cuptiGetTimestamp(&end_ns));
    check(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED));

    recording& active = the_recording();
    const std::lock_guard held(active.lock);
    writer file = std::move(*active.file);
    active.file.reset();
    if (active.dropped_count != 0) {
        throw std::runtime_error("CUPTI dropped " + std::to_string(active.dropped_count) +
                                 " records, so its counts would be too low");
    }
    file.finish({end_ns - active.start_ns});
}

}  // namespace trace
