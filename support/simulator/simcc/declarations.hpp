// Reads just enough of a declaration to find its names, its parameters and its body.
#pragma once

#include <vector>

#include "simulator/simcc/tokens.hpp"

namespace simcc {

// Every number here is the index of a token, or `none`.
struct declaration {
    struct variable {
        std::size_t name;
        std::size_t end;  // its comma, or the semicolon
        bool has_initialiser;
    };

    std::size_t first = none;

    // For a function.
    std::size_t parameters = none;  // the opening parenthesis
    std::size_t body = none;        // the opening brace

    // For variables. Empty if the declaration could not be read.
    std::vector<variable> variables = {};

    // Where `word` stands before the first name, outside any brackets.
    std::size_t find_specifier(const token_list& tokens, std::string_view word) const;
};

// The declaration, or the lambda, of which the token at `specifier` is a specifier.
declaration read_declaration(const token_list& tokens, std::size_t specifier);

// The variables of the declaration that starts at `index`. Empty if it declares something else.
std::vector<declaration::variable> read_variables(const token_list& tokens, std::size_t index);

// The opening brace of the function whose parameters start at `index`, or `none`.
std::size_t find_body(const token_list& tokens, std::size_t index);

// The index after one token, one bracket, one list of template arguments, or one attribute.
std::size_t step(const token_list& tokens, std::size_t index);

// __global__, __device__ and the like.
bool is_cuda_specifier(const token& word);

}  // namespace simcc
