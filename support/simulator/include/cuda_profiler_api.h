// The trace always covers the whole run. These calls mark a range in it, named "profiler".
#pragma once

#include "cuda_runtime.h"

CUDASIM_BEGIN_C
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
CUDASIM_END_C
