// Which bytes of device and managed memory anything has set. CUDA does not promise what new memory
// holds, though it is often zeros.
#pragma once

#include "simulator/machine/address_space.hpp"

namespace sim {

// For a new allocation, all of whose bytes are `fill`.
void begin_unset(allocation& made, std::byte fill);

// Stops keeping track, so that all of it counts as set.
void count_as_set(allocation& memory);

// For a write within the page. Host threads may call it with no lock.
void mark_set(page& place, const access& write);

// For all that a launch has written in the page.
void mark_set(const footprint& used);

// True if any of these bytes is set, by the running launch too, or is not kept track of. One is
// enough, since a structure is copied with its padding.
bool has_set_byte(const access& range);

// For a read that has no set byte. Returns true once for each allocation, and not if code that the
// simulator cannot see, such as scanf, has written there. Needs the machine's lock.
bool is_first_unset_read(allocation& memory);

inline constexpr const char* unset_advice =
    "set it first, with cudaMemset, a copy or a kernel. New memory is often zeros, but not always.";

}  // namespace sim
