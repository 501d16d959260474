// Where NVTX's header was before CUDA 12.9.
#pragma once

#include "nvtx3/nvToolsExt.h"
