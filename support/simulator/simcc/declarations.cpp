#include "simulator/simcc/declarations.hpp"

namespace simcc {
namespace {

// Words whose parentheses are not a function's parameters.
bool takes_arguments(const token& word) {
    return word.is_any({"__attribute__", "__attribute", "alignas", "decltype", "__typeof__",
                        "typeof", "__launch_bounds__", "noexcept", "requires", "asm", "__asm__"});
}

bool is_attribute(const token_list& tokens, std::size_t index) {
    return tokens[index].is("[") && tokens[index + 1].is("[");
}

std::size_t start_of(const token_list& tokens, std::size_t index) {
    while (index > 0) {
        const token& before = tokens[index - 1];
        if (before.is_any({";", "}", ":"}) || before.opens()) break;
        index = before.partner != none ? before.partner : index - 1;
    }
    return index;
}

bool opens_class(const token_list& tokens, std::size_t brace) {
    const auto is_key = [](const token& word) {
        return word.is_any({"struct", "union", "class", "enum"});
    };
    return is_key(tokens[brace - 1]) || is_key(tokens[brace - 2]);
}

// Reads from `index` to the end of one declarator's name. Sets `parameters` if it is a function's.
std::size_t find_name(const token_list& tokens, std::size_t index, std::size_t& parameters) {
    std::size_t name = none;
    for (; index < tokens.size(); index = step(tokens, index)) {
        const token& next = tokens[index];
        if (next.is("operator")) {
            for (parameters = index + 2; parameters < tokens.size(); ++parameters) {
                if (tokens[parameters].is("(")) return index;
            }
            parameters = none;
            return none;
        }
        if (next.is("(")) {
            if (tokens[index + 1].is_any({"*", "&"}))
                return find_name(tokens, index + 1, parameters);
            if (tokens[index + 1].kind != token_kind::literal) parameters = index;  // not `x(5)`
            break;
        }
        if (is_attribute(tokens, index) || (next.is("{") && opens_class(tokens, index))) continue;
        if (next.is_any({"[", "{", "=", ",", ";"}) || next.closes()) break;
        if (next.is_word() && !takes_arguments(next) && !is_cuda_specifier(next)) name = index;
    }
    return name;
}

bool follows_capture_list(const token_list& tokens, std::size_t index) {
    while (is_cuda_specifier(tokens[index - 1])) --index;
    const token& before = tokens[index - 1];
    const token& after = tokens[index + 1];
    return before.is("]") && !is_attribute(tokens, before.partner) &&
           !after.is_any({";", "=", ","});
}

}  // namespace

std::size_t step(const token_list& tokens, std::size_t index) {
    if (takes_arguments(tokens[index]) && tokens[index + 1].is("(")) return tokens.skip(index + 1);
    if (tokens[index].is("<") && tokens[index - 1].is_word()) {
        const std::size_t closing = tokens.closing_angle(index);
        if (closing != none) return closing + 1;
    }
    return tokens.skip(index);
}

// A constructor's initialisers may have braces too, but those follow a name.
std::size_t find_body(const token_list& tokens, std::size_t index) {
    bool is_in_initialisers = false;
    for (; index < tokens.size(); index = tokens.skip(index)) {
        const token& next = tokens[index];
        if (next.is(";") || next.closes()) break;
        is_in_initialisers |= next.is(":");
        const bool is_initialiser =
            is_in_initialisers && !tokens[index - 1].is_any({")", "}", "..."});
        if (next.is("{") && !is_initialiser) return next.partner != none ? index : none;
    }
    return none;
}

std::vector<declaration::variable> read_variables(const token_list& tokens, std::size_t index) {
    std::vector<declaration::variable> variables;
    while (true) {
        std::size_t parameters = none;
        declaration::variable next = {find_name(tokens, index, parameters), none, false};
        for (; !tokens[index].is_any({",", ";"}); index = step(tokens, index)) {
            if (index >= tokens.size() || tokens[index].closes()) return {};
            next.has_initialiser |= index > next.name && tokens[index].is_any({"=", "{"});
        }
        if (next.name == none || parameters != none) return {};
        next.end = index;
        variables.push_back(next);
        if (tokens[index++].is(";")) return variables;
    }
}

bool is_cuda_specifier(const token& word) {
    return word.text.starts_with("__") &&
           word.is_any({"__global__", "__device__", "__host__", "__shared__", "__constant__",
                        "__managed__"});
}

std::size_t declaration::find_specifier(const token_list& tokens, std::string_view word) const {
    const std::size_t end = !variables.empty()   ? variables[0].name
                            : parameters != none ? parameters
                                                 : body;
    for (std::size_t i = first; i < end && end != none; i = step(tokens, i)) {
        if (tokens[i].is(word)) return i;
    }
    return none;
}

declaration read_declaration(const token_list& tokens, std::size_t specifier) {
    declaration found;
    if (follows_capture_list(tokens, specifier)) {
        for (found.first = specifier; is_cuda_specifier(tokens[found.first - 1]);) --found.first;
        found.body = find_body(tokens, specifier);
        return found;
    }
    found.first = start_of(tokens, specifier);
    find_name(tokens, found.first, found.parameters);
    if (found.parameters != none) {
        found.body = find_body(tokens, found.parameters);
    } else {
        found.variables = read_variables(tokens, found.first);
    }
    return found;
}

}  // namespace simcc
