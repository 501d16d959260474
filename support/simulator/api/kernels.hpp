// What a program sets and asks about one kernel.
#pragma once

#include <cudasim/launch.h>

#include <cstdint>
#include <optional>

namespace sim {

// The dynamic shared memory that cudaFuncSetAttribute has allowed this kernel, if it has.
std::optional<std::uint64_t> chosen_shared_limit(const cudasim::kernel_call& call);

}  // namespace sim
