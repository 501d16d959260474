// The rewriter's work on expressions: launches, and calls of the runtime API.

#include <algorithm>

#include "simulator/simcc/rewriter.hpp"

namespace simcc {
namespace {

// A word that can be part of an expression's name, unlike those that lead up to one.
bool is_name(const token& word) {
    return word.is_word() && !word.is_any({"return", "else", "do", "if", "for", "while", "switch",
                                           "constexpr", "co_return", "case", "throw"});
}

// The first token of the expression that ends at `last`, such as ns::k<T>, table[i] or (*p).
std::size_t start_of_callee(const token_list& tokens, std::size_t last) {
    std::size_t first = none;
    for (std::size_t i = last; i < tokens.size();) {
        const token& next = tokens[i];
        if (next.is(">")) {
            const std::size_t opening = tokens.opening_angle(i);
            if (opening == none) break;
            i = opening - 1;
        } else if (next.is_any({")", "]"}) && next.partner != none) {
            first = next.partner;
            i = first - 1;
            // In `if (c) (*p)`, the first parentheses are no part of it.
            if (next.is(")") && !is_name(tokens[i]) && !tokens[i].is_any({">", "]"})) break;
        } else if (is_name(next)) {
            first = i;
            i -= tokens[i - 1].is("template") ? 2 : 1;
            if (!tokens[i].is_any({"::", ".", "->"})) break;
            first = i--;
            if (tokens[first].is("::") && !is_name(tokens[i]) && !tokens[i].is(">")) break;
        } else {
            break;
        }
    }
    return first;
}

bool starts_chevrons(const token_list& tokens, std::size_t index) {
    return tokens[index].is("<<") && tokens[index + 1].is("<") && !tokens[index - 1].is("operator");
}

// The last >>>( before the launch must have ended. An earlier one would close template arguments.
std::size_t closing_chevrons(const token_list& tokens, std::size_t index) {
    std::size_t found = none;
    for (; index < tokens.size(); index = tokens.skip(index)) {
        if (tokens[index].is(";") || tokens[index].closes() || starts_chevrons(tokens, index))
            break;
        if (tokens[index].is(">") && tokens[index + 1].is(">") && tokens[index + 2].is(">") &&
            tokens[index + 3].is("(") && tokens[index + 3].partner != none) {
            found = index;
        }
    }
    return found;
}

// `p` from (void**)&p, or from reinterpret_cast<void**>(&p).
std::string name_in_first_argument(const token_list& tokens, std::size_t open) {
    std::size_t end = open + 1;
    while (end < tokens[open].partner && !tokens[end].is(",")) end = tokens.skip(end);
    std::size_t first = open + 1;
    while (first < end && !tokens[first].is("&")) ++first;
    if (first++ == end) {
        first = start_of_callee(tokens, end - 1);
        if (first == none || first <= open) return "";
    }
    std::size_t last = first;
    while (last < end && !tokens[last].closes()) last = tokens.skip(last);
    if (tokens[first].is("(") && tokens.skip(first) == last) ++first, --last;

    std::string name = tokens.join(first, last);
    std::erase_if(name, [](char c) { return c == '"' || c == '\\' || c == '\n'; });
    return name;
}

void remove_cast_to_void(token_list& tokens, std::size_t first) {
    const bool is_named = tokens[first].is("reinterpret_cast");
    const std::size_t end = is_named ? tokens.closing_angle(first + 1) + 1 : tokens.skip(first);
    std::string cast = tokens.join(first + is_named, end);
    std::erase(cast, ' ');
    if (token{cast}.is_any({"(void*)", "(constvoid*)", "<void*>", "<constvoid*>"})) {
        tokens.erase(first, end);
    }
}

}  // namespace

void rewrite_launch(token_list& tokens, std::size_t index, bool is_in_device_code) {
    if (!starts_chevrons(tokens, index)) return;
    if (is_in_device_code) {
        tokens.fail(
            index, "the simulator does not support dynamic parallelism: a launch from device code");
    }
    const std::size_t callee = start_of_callee(tokens, index - 1);
    const std::size_t closing = closing_chevrons(tokens, index + 2);
    if (callee == none || closing == none) {
        tokens.fail(index,
                    "this is not a whole launch; expected kernel<<<grid, block>>>(arguments)");
    }
    std::string configuration = tokens.join(index + 2, closing);
    std::ranges::replace(configuration, '\n', ' ');
    tokens.insert_before(callee, "(::cudasim::configuration(" + configuration + "), ");
    tokens.erase(index, closing + 3);
    tokens.insert_after(tokens[closing + 3].partner, ")");
}

void annotate_api_call(token_list& tokens, std::size_t index) {
    const token& function = tokens[index];
    const std::size_t close = tokens[index + 1].partner;
    if (!function.text.starts_with("cuda") || !tokens[index + 1].is("(") || close == none) return;
    if (function.is("cudaLaunchKernel")) return remove_cast_to_void(tokens, index + 2);

    // A type before it makes it a declaration, and a qualifier makes it somebody else's function.
    const std::size_t first = tokens[index - 1].is("::") ? index - 1 : index;
    const token& before = tokens[first - 1];
    if (function.is_system || is_name(before) || before.is_any({".", "->", ">", "*", "&"})) return;

    const bool allocates =
        function.is_any({"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc",
                         "cudaMallocAsync", "cudaMallocPitch", "cudaMalloc3D", "cudaMallocArray",
                         "cudaMalloc3DArray", "cudaHostRegister"});
    const bool takes_memory = function.is_any({"cudaFree",
                                               "cudaFreeHost",
                                               "cudaFreeAsync",
                                               "cudaFreeArray",
                                               "cudaHostUnregister",
                                               "cudaMemcpy",
                                               "cudaMemcpyAsync",
                                               "cudaMemcpy2D",
                                               "cudaMemcpy2DAsync",
                                               "cudaMemcpy3D",
                                               "cudaMemcpy3DAsync",
                                               "cudaMemcpyPeer",
                                               "cudaMemcpyPeerAsync",
                                               "cudaMemcpyToSymbol",
                                               "cudaMemcpyToSymbolAsync",
                                               "cudaMemcpyFromSymbol",
                                               "cudaMemcpyFromSymbolAsync",
                                               "cudaMemset",
                                               "cudaMemsetAsync",
                                               "cudaMemset2D",
                                               "cudaMemcpy2DToArray",
                                               "cudaMemPrefetchAsync",
                                               "cudaMemAdvise"});
    const bool is_statement =
        before.is_any({";", "{", "}", ")", "else", "do"}) && tokens[close + 1].is(";");

    if ((allocates || takes_memory) && is_statement) {
        tokens.insert_before(first, " ::cudasim::result_is_ignored(");
        tokens.insert_after(close, ")");
    }
    if (allocates) {
        const std::string name = name_in_first_argument(tokens, index + 1);
        tokens.insert_before(first, "(::cudasim::name_next_allocation(\"" + name + "\"), ");
        tokens.insert_after(close, ")");
    }
}

}  // namespace simcc
