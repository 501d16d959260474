// NVTX ranges, and the profiler's start and stop, which are a range too.

#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include <map>
#include <vector>

#include "simulator/api/call.hpp"
#include "simulator/timing/host_work.hpp"

using namespace sim;

namespace {

// By the id of the call that started each.
using open_ranges = std::map<nvtxRangeId_t, trace::range>;

thread_local std::vector<nvtxRangeId_t> pushed_ranges;
nvtxRangeId_t profiler_range = 0;

nvtxRangeId_t start_range(const char* name) {
    host_work::round_down();
    const trace::call call = the_machine().recorder.begin_call(call_site());
    the_only<open_ranges>()[call.id] = {call, name != nullptr ? name : ""};
    ++host_epoch;  // so that the host's usage is counted afresh inside the range
    return call.id;
}

void end_range(nvtxRangeId_t id) {
    auto entry = the_only<open_ranges>().extract(id);
    if (entry.empty()) return;
    const trace::call end = the_machine().recorder.begin_call(0);
    entry.mapped().call.end_ns = end.end_ns;
    entry.mapped().last_call = end.id;
    the_machine().recorder.write(entry.mapped());
    ++host_epoch;
}

}  // namespace

nvtxRangeId_t nvtxRangeStartA(const char* name) {
    const machine_access locked;
    return start_range(name);
}

void nvtxRangeEnd(nvtxRangeId_t range) {
    const machine_access locked;
    end_range(range);
}

int nvtxRangePushA(const char* name) {
    pushed_ranges.push_back(nvtxRangeStartA(name));
    return static_cast<int>(pushed_ranges.size()) - 1;
}

int nvtxRangePop() {
    if (pushed_ranges.empty()) return -1;
    nvtxRangeEnd(pushed_ranges.back());
    pushed_ranges.pop_back();
    return static_cast<int>(pushed_ranges.size());
}

cudaError_t cudaProfilerStart() {
    return api_call(__func__, [] {
        if (profiler_range == 0) profiler_range = start_range("profiler");
    });
}

cudaError_t cudaProfilerStop() {
    return api_call(__func__, [] { end_range(std::exchange(profiler_range, 0)); });
}
