// The trace always covers the whole run. These calls mark a range in it, named "profiler".
#pragma once

#include "cuda_runtime.h"

cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();
