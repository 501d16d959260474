#pragma once

namespace sim {

// The first line of a module, which simcc/modules.hpp describes.
inline constexpr char module_heading[] = "// A module for the simulator, from simcc\n";

}  // namespace sim
