#include "simulator/simcc/calls.hpp"

#include <algorithm>

namespace simcc {
namespace {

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

// As in `k<<grid, block>>(arguments);`. The comma and the kernel's name tell it from two shifts.
bool has_two_chevrons(const token_list& tokens, std::size_t index) {
    bool has_comma = false;
    for (; index < tokens.size() && !tokens[index].is(";"); index = tokens.skip(index)) {
        if (tokens[index].closes()) break;
        has_comma |= tokens[index].is(",");
        if (tokens[index].is(">") && tokens[index + 1].is(">") && tokens[index + 2].is("(")) {
            return has_comma;
        }
    }
    return false;
}

// The token after `(void*)` or `reinterpret_cast<void*>`, if one of those starts here.
std::size_t after_cast_to_void(const token_list& tokens, std::size_t first) {
    const bool is_named = tokens[first].is("reinterpret_cast") && tokens[first + 1].is("<");
    if (!is_named && !tokens[first].is("(")) return none;
    std::size_t next = first + 1 + is_named;
    next += tokens[next].is("const");
    if (!tokens[next++].is("void")) return none;
    next += tokens[next].is("const");
    return tokens[next].is("*") && tokens[next + 1].is(is_named ? ">" : ")") ? next + 2 : none;
}

// As in `name` and `&name`. Only a pointer can be wrong, and the runtime tells.
std::string checks_of_child_arguments(const token_list& tokens, std::size_t open) {
    std::string checks;
    for (std::size_t i = open + 1; i < tokens[open].partner; i = tokens.skip(i)) {
        if (tokens[i].is("<") && tokens.closing_angle(i) != none) i = tokens.closing_angle(i);
        const std::size_t name = i + tokens[i].is("&");
        if (!tokens[i - 1].is_any({"(", ","}) || !tokens[name].is_word() ||
            !tokens[name + 1].is_any({",", ")", "+"})) {
            continue;
        }
        const std::string value = tokens.join(i, name + 1);
        checks += "::cudasim::check_child_argument(" + value + ", ";
        checks += '"' + value + "\"), ";
    }
    return checks;
}

}  // namespace

bool is_name(const token& word) {
    return word.is_word() && !word.is_any({"return", "else", "do", "if", "for", "while", "switch",
                                           "constexpr", "co_return", "case", "throw"});
}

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

// A cast hands the value on, unless it is to void.
bool starts_statement(const token_list& tokens, std::size_t index) {
    const token& before = tokens[index - 1];
    if (!before.is(")")) return before.is_any({";", "{", "}", "else", "do"});
    return tokens[index - 2].is("void") ||
           tokens[before.partner - 1].is_any({"if", "for", "while", "constexpr"});
}

bool is_allocating_call(const token& function) {
    return function.is_any({"cudaMalloc", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc",
                            "cudaMallocAsync", "cudaMallocPitch", "cudaMalloc3D", "cudaMallocArray",
                            "cudaMalloc3DArray", "cudaHostRegister", "cuMemAlloc",
                            "cuMemAllocManaged", "cuMemAllocPitch", "cuMemAllocAsync",
                            "cuMemAllocHost", "cuMemHostAlloc"});
}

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

// Here a variable has one address, so only the source shows that the host took it. The runtime has
// the last word, since a local may hide the name.
std::string call_rewriter::checks_of_arguments(std::size_t open) const {
    std::string checks;
    for (std::size_t i = open + 1; i < tokens_[open].partner; i = tokens_.skip(i)) {
        if (!tokens_[i - 1].is_any({"(", ","})) continue;
        const bool has_ampersand = tokens_[i].is("&");
        const auto variable = is_array_.find(tokens_[i + has_ampersand].text);
        if (variable == is_array_.end()) continue;
        if (has_ampersand || (variable->second && tokens_[i + 1].is_any({",", ")", "+"}))) {
            checks += "::cudasim::check_argument(&" + std::string(variable->first) + "), ";
        }
    }
    return checks;
}

void call_rewriter::rewrite_launch(std::size_t index, bool is_in_device_code) {
    if (!starts_chevrons(tokens_, index)) {
        if (tokens_[index].is("<<") && kernels_.contains(tokens_[index - 1].text) &&
            starts_statement(tokens_, index - 1) && has_two_chevrons(tokens_, index)) {
            tokens_.fail(index, "a launch has three angle brackets: kernel<<<grid, block>>>(...)");
        }
        return;
    }
    const std::size_t callee = start_of_callee(tokens_, index - 1);
    const std::size_t closing = closing_chevrons(tokens_, index + 2);
    if (callee == none || closing == none) {
        tokens_.fail(index,
                     "this is not a whole launch; expected kernel<<<grid, block>>>(arguments)");
    }
    std::string configuration = tokens_.join(index + 2, closing);
    std::ranges::replace(configuration, '\n', ' ');
    const std::string checks = is_in_device_code ? checks_of_child_arguments(tokens_, closing + 3)
                                                 : checks_of_arguments(closing + 3);
    tokens_.insert_before(callee,
                          "(" + checks + "::cudasim::configuration(" + configuration + "), ");
    tokens_.erase(index, closing + 3);
    tokens_.insert_after(tokens_[closing + 3].partner, ")");
}

// The cast is of a kernel's name, or stands where CUDA expects a kernel.
void call_rewriter::keep_kernel_type(std::size_t index) {
    const std::size_t operand = after_cast_to_void(tokens_, index);
    if (operand == none || tokens_[index].is_system || can_fail_.empty() ||
        (tokens_[index].is("(") && is_name(tokens_[index - 1]))) {
        return;
    }
    std::size_t name = operand;
    while (tokens_[name].is_any({"(", "&", "::"}) || tokens_[name + 1].is("::")) ++name;
    const bool is_expected =
        (tokens_[index - 2].is("func") && tokens_[index - 1].is("=")) ||
        tokens_[index - 2].is_any({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"});
    if (!is_expected && !kernels_.contains(tokens_[name].text)) return;
    tokens_.erase(index, operand);
    tokens_.insert_before(operand, " (void*)(::cudasim::kernel_address)");
}

void call_rewriter::annotate_api_call(std::size_t index) {
    const token& function = tokens_[index];
    const std::size_t close = tokens_[index + 1].partner;
    if (!function.text.starts_with("cu") || !tokens_[index + 1].is("(") || close == none) return;
    if (function.is_system && tokens_[index - 1].is_any({"cudaError_t", "CUresult"}))
        can_fail_.insert(function.text);

    // A program that opens the driver itself has its own functions of these names.
    if (!function.text.starts_with("cuda") && !can_fail_.contains(function.text)) return;

    // A type before it makes it a declaration, and a qualifier makes it somebody else's function.
    const std::size_t first = tokens_[index - 1].is("::") ? index - 1 : index;
    const token& before = tokens_[first - 1];
    if (function.is_system || is_name(before) || before.is_any({".", "->", ">", "*", "&"})) return;

    // To read the last error and drop it is how a program says that it expected one.
    if (can_fail_.contains(function.text) && !function.text.ends_with("LastError") &&
        starts_statement(tokens_, first) && tokens_[close + 1].is(";")) {
        tokens_.insert_before(first, " " + prefix_ + "result_is_ignored(");
        tokens_.insert_after(close, ")");
    }
    if (is_allocating_call(function)) {
        const std::string name = name_in_first_argument(tokens_, index + 1);
        tokens_.insert_before(first, "(" + prefix_ + "name_next_allocation(\"" + name + "\"), ");
        tokens_.insert_after(close, ")");
    }
}

}  // namespace simcc
