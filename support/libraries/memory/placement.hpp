// The three kinds of memory that CUDA allocates.
#pragma once

#include <cstdint>

namespace memory {

enum class placement : std::uint8_t { pinned, device, managed };

}  // namespace memory
