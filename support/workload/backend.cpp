// The one part of the harness that is compiled for each back end.
#include "workload/backend.hpp"

namespace workload {

bool is_simulated() {
#ifdef __SIMCC__
    return true;
#else
    return false;
#endif
}

}  // namespace workload
