// The functions and variables of a file, and the side that each is for. Tokens cannot tell all that
// a compiler can, so whatever is in doubt is left out, or has an unknown space.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "simulator/simcc/tokens.hpp"

namespace simcc {

enum class space { host, device, both, kernel, unknown };

using name_set = std::set<std::string_view>;

// The numbers are indices of tokens.
struct function {
    std::string_view name;  // "operator" for any operator or lambda, and no ~ for a destructor
    std::size_t first = none;
    std::size_t parameters = none;
    std::size_t body = none;
    std::size_t end = none;  // the closing brace

    simcc::space space = space::host;
    std::size_t specifier = none;  // its own __device__ or __global__
    bool is_constexpr = false;
    bool is_in_class = false;
    bool is_lambda = false;
    bool is_in_host_function = false;

    bool runs_on_device() const { return space != space::host && space != space::unknown; }
    bool holds(std::size_t index) const { return body < index && index < end; }
};

struct dynamic_shared_array {
    std::string scope;  // its namespace
    std::size_t name;
};

struct outline {
    // `also_on_device` names what has its specifier only where __CUDA_ARCH__ is defined.
    explicit outline(const token_list& tokens, const name_set& also_on_device = {});

    std::vector<function> functions;  // those with bodies, each before those inside it

    // Of functions and variables with a specifier for the device, wherever they are defined.
    name_set device_names;
    // Of functions that are only declared, in the simulator's headers or for <math.h>.
    name_set built_in_names;

    // The rest are the program's own.
    name_set host_variables;
    name_set host_constants;
    std::set<std::size_t> unmarked;  // the first tokens of declarations with no specifier
    name_set classes;
    bool has_packed_struct = false;
    name_set virtual_functions;
    name_set static_functions;  // in classes
    name_set member_arrays;
    std::vector<dynamic_shared_array> dynamic_shared_arrays;
};

bool is_simulator_header(std::string_view file);

}  // namespace simcc
