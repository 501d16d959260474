#pragma once

namespace workload {

// Whether this program was built for the simulator, where the host's clock times the simulation
// and says nothing about a GPU.
bool is_simulated();

}  // namespace workload
