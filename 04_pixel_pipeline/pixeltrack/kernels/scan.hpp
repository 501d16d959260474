// The middle of "count, scan, fill": turns how many items each group has into where it starts.
#pragma once

#include <cstdint>

#include "pixeltrack/kernels/step_context.hpp"

namespace pixeltrack {

// Replaces each value by the sum of those before it: 3 1 4 0 becomes 0 3 4 8. A sum too large for
// 32 bits stays at the largest, so that it cannot pass for a small one. `name` is for its scratch.
void exclusive_scan(std::uint32_t* values, std::size_t count, std::string_view name,
                    step_context& context);

}  // namespace pixeltrack
