// Course code often includes this header and then uses only the runtime API. The driver API
// itself (cuInit, cuMemAlloc and so on) is not supported, so it is not declared.
#pragma once

#define CUDA_VERSION 13000

#include <stdint.h>
#include <stdlib.h>
