// The one part of the harness that is compiled for each back end.
#include "workload/backend.hpp"

namespace workload {

bool is_simulated() {
#if __has_include(<cudasim/api.h>)  // only simcc has the simulator's headers on its path
    return true;
#else
    return false;
#endif
}

}  // namespace workload
