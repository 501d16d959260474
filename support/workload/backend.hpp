#pragma once

namespace workload {

// Whether this program was built for the simulator, where the host's clock times the simulation
// and says nothing about a GPU.
bool is_simulated();

// An NVTX range, which names a stretch of a timeline. Nothing happens where NVTX is not installed.
void begin_range(const char* name);
void end_range();

}  // namespace workload
