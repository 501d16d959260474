// The three kinds of memory that CUDA allocates.
#pragma once

#include <cstdint>

enum class placement : std::uint8_t { pinned, device, managed };
