// Refuses what nvcc refuses and g++ cannot: code for one side that uses what belongs to the other.
//
// The outline says which side each definition is for, and g++'s dump says what calls what. Only the
// program's own functions are judged, and only those that the file needs.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "simulator/simcc/gimple.hpp"
#include "simulator/simcc/options.hpp"
#include "simulator/simcc/outline.hpp"

namespace simcc {

// Each is complete, in the compiler's own format, with its remedy on a second line.
struct complaints {
    std::vector<std::string> errors;
    std::vector<std::string> warnings;
    // What those are about: the program's own host functions, and its calls of the C library's.
    std::set<const function*> dropped_functions;
    std::set<std::size_t> dropped_calls;  // the tokens of their names
};

complaints check_spaces(const token_list& tokens, const outline& source,
                        const gimple::program& compiled, relaxations allowed);

// Has a kernel stop where it would come to one of those. False if there are none.
bool guard_dropped_calls(token_list& tokens, const complaints& found);

}  // namespace simcc
