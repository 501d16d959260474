// Adds the checks of include/cudasim/guards.h to the program's own device code.
#pragma once

#include <vector>

#include "simulator/simcc/outline.hpp"

namespace simcc {

// A variable that a statement in a function declares. The numbers are indices of tokens.
struct local_variable {
    std::size_t name;
    std::size_t first;      // of its statement
    std::size_t semicolon;  // likewise
    std::size_t scope;      // the brace, or the parenthesis of a loop, that opens its scope
    bool is_array;          // on the stack, and not constexpr
};

std::vector<local_variable> local_variables(const token_list& tokens, const function& outer);

// Where two of these wrap one expression, the earlier must be outside, so they come in this order.
void guard_indirect_calls(token_list& tokens, const outline& source);
void guard_recursion(token_list& tokens, const outline& source);
void guard_local_arrays(token_list& tokens, const outline& source);

}  // namespace simcc
