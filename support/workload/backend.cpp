#include "workload/backend.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
static void nvtxMarkA(const char* /*name*/) {}
static void nvtxRangePushA(const char* /*name*/) {}
static void nvtxRangePop() {}
#endif

namespace workload {

bool is_simulated() {
#ifdef __CUDASIM__
    return true;
#else
    return false;
#endif
}

void mark(const char* name) {
    nvtxMarkA(name);
}

named_range::named_range(const char* name) {
    nvtxRangePushA(name);
}

named_range::~named_range() {
    nvtxRangePop();
}

}  // namespace workload
