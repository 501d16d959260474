// Asks CUPTI for the unified-memory counters.

#include <cstdlib>
#include <map>
#include <string_view>

#include "trace/coverage.hpp"
#include "trace/cupti/library.hpp"

namespace trace {
namespace {

const std::map<counter, CUpti_ActivityUnifiedMemoryCounterKind>& cupti_kinds() {
    static const std::map<counter, CUpti_ActivityUnifiedMemoryCounterKind> kinds = {
        {counter::h2d_migrations, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD},
        {counter::d2h_migrations, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH},
        {counter::cpu_faults, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT},
        {counter::gpu_faults, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT},
        {counter::d2d_migrations, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD},
        {counter::thrashing, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THRASHING},
        {counter::throttling, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_THROTTLING},
        {counter::remote_maps, CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_REMOTE_MAP}};
    return kinds;
}

CUptiResult configure(const cupti_library& cupti, const std::vector<counter>& wanted) {
    std::vector<CUpti_ActivityUnifiedMemoryCounterConfig> settings;
    settings.reserve(wanted.size());
    for (const counter each : wanted) {
        settings.push_back({CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_SINGLE_DEVICE,
                            cupti_kinds().at(each), /*deviceId=*/0, /*enable=*/1});
    }
    return cupti.configure_counters(settings.data(), settings.size());
}

CUptiResult start(const cupti_library& cupti, const std::vector<counter>& wanted) {
    const CUptiResult result = configure(cupti, wanted);
    return result != CUPTI_SUCCESS ? result
                                   : cupti.enable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
}

std::vector<gap> all_for(const std::string& reason) {
    std::vector<gap> gaps;
    gaps.reserve(paging_counters.size());
    for (const counter each : paging_counters) gaps.push_back({each, reason});
    return gaps;
}

}  // namespace

std::vector<gap> start_paging_counters(const cupti_library& cupti) {
    // Where managed memory may not be used, its part of the driver is left alone altogether.
    const char* managed = std::getenv("MANAGED");
    if (managed != nullptr && *managed != '\0' && std::string_view(managed) != "on") {
        return all_for("MANAGED=off keeps the unified-memory counters off");
    }
    std::vector<counter> wanted(paging_counters.begin(), paging_counters.end());
    CUptiResult result = start(cupti, wanted);
    if (result == CUPTI_SUCCESS) return {};

    // One kind that the driver lacks fails the whole request, and the error does not name it.
    std::vector<gap> gaps;
    const auto give_up = [&](counter lost, CUptiResult why) {
        gaps.push_back({lost, "CUPTI refused: " + cupti.reason_for(why)});
        std::erase(wanted, lost);
    };
    for (const counter each : paging_counters) {
        if (const CUptiResult alone = configure(cupti, {each}); alone != CUPTI_SUCCESS)
            give_up(each, alone);
    }
    // It may also object only when they are enabled. Then try without each, the least needed first.
    if (!wanted.empty()) result = start(cupti, wanted);
    for (std::size_t i = wanted.size(); result != CUPTI_SUCCESS && wanted.size() > 1 && i-- > 0;) {
        std::vector<counter> others = wanted;
        std::erase(others, wanted[i]);
        if (start(cupti, others) != CUPTI_SUCCESS) continue;
        give_up(wanted[i], result);
        result = CUPTI_SUCCESS;
    }
    // Or to several.
    while (result != CUPTI_SUCCESS && wanted.size() > 1) {
        give_up(wanted.back(), result);
        result = start(cupti, wanted);
    }
    if (result == CUPTI_SUCCESS) return gaps;
    return all_for("CUPTI cannot count unified memory here: " + cupti.reason_for(result));
}

}  // namespace trace
