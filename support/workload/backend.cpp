// The one part of the harness that is compiled for each back end.
#include "workload/backend.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

namespace workload {

bool is_simulated() {
#if __has_include(<cudasim/api.h>)  // only simcc has the simulator's headers on its path
    return true;
#else
    return false;
#endif
}

#ifdef NVTX_VERSION
void begin_range(const char* name) {
    nvtxRangePushA(name);
}
void end_range() {
    nvtxRangePop();
}
#else
void begin_range(const char* /*name*/) {}
void end_range() {}
#endif

}  // namespace workload
