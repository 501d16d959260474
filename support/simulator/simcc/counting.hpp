// Makes a program count its own work. Each basic block of g++'s assembly is weighed in the
// instructions that a GPU would need for it, and adds that to machine/counted_work.hpp's counters.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "simulator/simcc/options.hpp"

namespace simcc {

// For g++. They keep a register free for the counting.
std::vector<std::string> counting_flags(const options& chosen);

std::string with_counting(std::string_view assembly, const options& chosen);

}  // namespace simcc
