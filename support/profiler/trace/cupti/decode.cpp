// From CUPTI's activity records to the trace's.

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "trace/cupti/collector.hpp"

namespace trace {
namespace {

// CUDA 12.0's forms. Later releases, 13 included, only add fields at the end.
using kernel_activity = CUpti_ActivityKernel9;
using copy_activity = CUpti_ActivityMemcpy5;
using fill_activity = CUpti_ActivityMemset4;
using memory_activity = CUpti_ActivityMemory3;
using paging_activity = CUpti_ActivityUnifiedMemoryCounter2;

std::uint64_t since(std::uint64_t start_ns, std::uint64_t time_ns) {
    return time_ns > start_ns ? time_ns - start_ns : 0;
}

template <typename Activity>
call call_of(const Activity& activity, std::uint64_t start_ns) {
    return {.id = activity.correlationId,
            .stream = activity.streamId,
            .start_ns = since(start_ns, activity.start),
            .end_ns = since(start_ns, activity.end)};
}

// The bare name, as the simulator has it: "scale" for void ns::scale<int>(int*).
std::string kernel_name(const char* mangled) {
    if (mangled == nullptr) return "";
    const std::unique_ptr<char, void (*)(void*)> full(
        abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
    if (!full || mangled[0] != '_') return mangled;

    std::string name;
    int depth = 0;
    for (const char* next = full.get(); *next != '\0'; ++next) {
        if (*next == '<' || *next == '(') ++depth;
        if (depth == 0 && (*next == ' ' || *next == ':')) {
            name.clear();
        } else if (depth == 0) {
            name += *next;
        }
        if (*next == '>' || *next == ')') --depth;
    }
    return name;
}

record decode_kernel(const kernel_activity& activity, std::uint64_t start_ns) {
    const auto size = [](std::int32_t x, std::int32_t y, std::int32_t z) {
        return std::array{std::uint32_t(x), std::uint32_t(y), std::uint32_t(z)};
    };
    return kernel{call_of(activity, start_ns), kernel_name(activity.name), int(activity.deviceId),
                  size(activity.gridX, activity.gridY, activity.gridZ),
                  size(activity.blockX, activity.blockY, activity.blockZ)};
}

memory_kind kind_of(int kind) {
    switch (kind) {
        case CUPTI_ACTIVITY_MEMORY_KIND_UNKNOWN:
        case CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE:
            return memory_kind::pageable;
        case CUPTI_ACTIVITY_MEMORY_KIND_PINNED:
            return memory_kind::pinned;
        case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED:
        case CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC:
            return memory_kind::managed;
        default:
            return memory_kind::device;
    }
}

record decode_copy(const copy_activity& activity, std::uint64_t start_ns) {
    const int kind = activity.copyKind;
    const bool is_on_host = kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOH;
    const bool is_upload =
        kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD || kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA;
    const bool is_download =
        kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH || kind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH;
    const int device = int(activity.deviceId);
    return copy{.call = call_of(activity, start_ns),
                .from = is_on_host || is_upload ? cpu : device,
                .to = is_on_host || is_download ? cpu : device,
                .size_bytes = activity.bytes,
                .source_kind = kind_of(activity.srcKind),
                .destination_kind = kind_of(activity.dstKind)};
}

record decode_memory(const memory_activity& activity, std::uint64_t start_ns) {
    const std::uint64_t time_ns = since(start_ns, activity.timestamp);
    const call made = {.id = activity.correlationId, .start_ns = time_ns, .end_ns = time_ns};
    const auto kind = activity.memoryKind;
    if (activity.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE)
        return release{made};
    return allocation{.call = made,
                      .name = activity.name != nullptr ? activity.name : "",
                      .kind = kind_of(kind),
                      .size_bytes = activity.bytes,
                      .device = int(activity.deviceId),
                      .is_variable = kind == CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC ||
                                     kind == CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC};
}

record decode_fill(const fill_activity& activity, std::uint64_t start_ns) {
    return fill{call_of(activity, start_ns), {.size_bytes = activity.bytes}};
}

// What the driver prefetches by itself counts with the fault that set it off.
paging_cause cause_of(std::uint32_t flags) {
    if (flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_USER) return paging_cause::prefetch;
    if (flags == CUPTI_ACTIVITY_UNIFIED_MEMORY_MIGRATION_CAUSE_EVICTION)
        return paging_cause::eviction;
    return paging_cause::fault;
}

std::optional<record> decode_paging(const paging_activity& activity, std::uint64_t start_ns) {
    const std::uint64_t time_ns = since(start_ns, activity.start);
    const std::uint64_t end_ns = std::max(time_ns, since(start_ns, activity.end));
    const auto transfer = [&](int from, int to) {
        return paging{.time_ns = time_ns,
                      .cause = cause_of(activity.flags),
                      .effect = paging_effect::migrate,
                      .from = from,
                      .to = to,
                      .size_bytes = activity.value,
                      .transfers = 1,
                      .end_ns = end_ns};
    };
    const auto event = [&](driver_event_kind kind, std::uint64_t size_bytes,
                           std::uint64_t until_ns) {
        return driver_event{
            .time_ns = time_ns, .kind = kind, .size_bytes = size_bytes, .end_ns = until_ns};
    };
    const int source = int(activity.srcId);
    const int destination = int(activity.dstId);
    switch (activity.counterKind) {
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD:
            return transfer(cpu, destination);
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH:
            return transfer(source, cpu);
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD:
            return transfer(source, destination);
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT:
            // Despite the name, its value is a program counter. Each record is one fault.
            return faults{.time_ns = time_ns, .processor = cpu, .count = 1, .end_ns = time_ns};
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT:
            // Each record is one fault group, with one start and one replay. cupti_activity.h calls
            // its value a number of groups, but nvprof's "Gpu page fault groups" counts records. A
            // published vector_add_um_baseline.cu has 2 groups on a T4, and its trace has two
            // records, with values of 2 and 1. NVIDIA's "Maximizing Unified Memory Performance in
            // CUDA" has 88 groups in all, where single records have values of 114 and 81.
            return faults{.time_ns = time_ns, .processor = source, .count = 1, .end_ns = end_ns};
        // The header gives only throttling an end, and only the other two a size.
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING:
            return event(driver_event_kind::thrashing, activity.value, time_ns);
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THROTTLING:
            return event(driver_event_kind::throttling, 0, end_ns);
        case CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_REMOTE_MAP:
            return event(driver_event_kind::remote_map, activity.value, time_ns);
        default:
            return std::nullopt;
    }
}

}  // namespace

std::optional<record> decode_activity(const CUpti_Activity& activity, std::uint64_t start_ns) {
    switch (activity.kind) {
        case CUPTI_ACTIVITY_KIND_KERNEL:
        case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
            return decode_kernel(reinterpret_cast<const kernel_activity&>(activity), start_ns);
        case CUPTI_ACTIVITY_KIND_MEMCPY:
            return decode_copy(reinterpret_cast<const copy_activity&>(activity), start_ns);
        case CUPTI_ACTIVITY_KIND_MEMSET:
            return decode_fill(reinterpret_cast<const fill_activity&>(activity), start_ns);
        case CUPTI_ACTIVITY_KIND_MEMORY2:
            return decode_memory(reinterpret_cast<const memory_activity&>(activity), start_ns);
        case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
            return decode_paging(reinterpret_cast<const paging_activity&>(activity), start_ns);
        default:
            return std::nullopt;
    }
}

std::uint64_t address_in(const CUpti_Activity& activity) {
    switch (activity.kind) {
        case CUPTI_ACTIVITY_KIND_MEMORY2:
            return reinterpret_cast<const memory_activity&>(activity).address;
        case CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER:
            return reinterpret_cast<const paging_activity&>(activity).address;
        default:
            return 0;
    }
}

}  // namespace trace
