// The rewriter's work on expressions: launches, and calls of the runtime API.
#pragma once

#include <map>
#include <set>
#include <string_view>

#include "simulator/simcc/tokens.hpp"

namespace simcc {

// A word that can be part of an expression's name, unlike those that lead up to one.
bool is_name(const token& word);

// The first token of the expression that ends at `last`, such as ns::k<T>, table[i] or (*p).
std::size_t start_of_callee(const token_list& tokens, std::size_t last);

// For the first token of an expression.
bool starts_statement(const token_list& tokens, std::size_t index);

// cudaMalloc and its relatives.
bool is_allocating_call(const token& function);

// `p` from (void**)&p, or from reinterpret_cast<void**>(&p).
std::string name_in_first_argument(const token_list& tokens, std::size_t open);

class call_rewriter {
public:
    // `prefix` goes before the names of the runtime's functions, since C has no namespaces.
    explicit call_rewriter(token_list& tokens, std::string prefix = "::cudasim::")
        : tokens_(tokens), prefix_(std::move(prefix)) {}

    // Each of these three is given every token in turn, and acts only if its call starts there.

    void rewrite_launch(std::size_t index, bool is_in_device_code);

    // Lets the runtime call a kernel that it is given as a void*.
    void keep_kernel_type(std::size_t index);

    // Tells the runtime what only the source shows: an allocation's name, and a result left unread.
    void annotate_api_call(std::size_t index);

    // So that a later launch can be seen to pass its address.
    void note_variable(std::size_t name) {
        is_array_[tokens_[name].text] = tokens_[name + 1].is("[");
    }

    // So that a cast or a misspelt launch of it can be recognised.
    void note_kernel(std::size_t name) { kernels_.insert(tokens_[name].text); }

private:
    std::string checks_of_arguments(std::size_t open) const;

    token_list& tokens_;
    std::string prefix_;
    std::map<std::string_view, bool> is_array_;  // for each of CUDA's variables
    std::set<std::string_view> can_fail_;        // the functions that our headers have declared
    std::set<std::string_view> kernels_;
};

}  // namespace simcc
