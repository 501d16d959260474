// Where statements end and what they do, in code whose macros have not been expanded.
#pragma once

#include "tune/source/code.hpp"

namespace tune {

// From all of the program's files.
struct program_names {
    names globals;
    names managed_variables;
    names members;
    names gpu_functions;  // that launch a kernel or call CUDA, at any depth
};

// The first token from `index` on that is not part of a label or a `case`.
std::size_t after_labels(const code& source, std::size_t index);

// Also adds to `bodies` the statements that this one is made of.
std::size_t end_of_statement(const code& source, std::size_t first,
                             std::vector<token_range>& bodies);

// For the body of an `if` or a loop: true if it has no braces, and it is sure where they would go.
bool can_be_braced(const code& source, token_range body);

// Each is empty unless the statement launches a kernel, or calls cudaMallocManaged.
std::vector<expression> operands_of_launch(const code& source, token_range statement);
std::vector<token_range> arguments_of_allocation(const code& source, token_range statement);

bool uses_gpu(const code& source, token_range range, const program_names& known);

// Adds those of one file to `found`. It is in places.cpp.
void find_places(const code& source, std::size_t file, const program_names& known,
                 std::vector<place>& found);

}  // namespace tune
