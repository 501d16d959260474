// What binutils can tell of the running program. Each answer may take a process to find, so these
// are for questions that seldom come up.
#pragma once

#include <cstdint>
#include <string>

namespace sim {

// With its parameters and template arguments. Empty if the program has been stripped.
const std::string& function_at(const void* start);

// Whether the function that holds `code` goes on to a compare-and-swap soon after it.
bool leads_to_compare_and_swap(std::uintptr_t code);

// Whether it has an object that simcc did not compile, a library besides the standard ones, or a
// store that calls no hook.
bool may_run_unwatched_code();

// Whether host threads might tell each other something unobserved: through code that simcc did not
// compile, such as OpenMP's or oneTBB's, or through the operating system.
bool may_synchronise_unseen();

// This shared object is no reason for either of those.
void note_watched_module(const std::string& file);

}  // namespace sim
