// A function that may be called through a table or a pointer checks, as it starts, which side the
// address came from. It is kept out of line, so that its return address shows how it was called.

#include <map>

#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/guards.hpp"

namespace simcc {
namespace {

struct address_use {
    space side;  // unknown if more than one, or if it cannot be told
    std::size_t first_use;
};

bool can_be_guarded(const token_list& tokens, const function& defined) {
    if (defined.specifier == none || defined.space == space::kernel || defined.is_lambda ||
        defined.is_constexpr || tokens[defined.body].is_system) {
        return false;
    }
    for (std::size_t i = defined.first; i < defined.body; ++i) {
        if (tokens[i].is_any({"~", "always_inline", "__always_inline__"})) return false;
    }
    return true;
}

bool is_virtual(const token_list& tokens, const outline& source, const function& defined) {
    if (!source.virtual_functions.contains(defined.name) || source.classes.contains(defined.name))
        return false;
    bool is_member = defined.is_in_class;
    for (std::size_t i = defined.first; i < defined.body; i = tokens.skip(i)) {
        if (tokens[i].is_any({"virtual", "override"})) return true;
        is_member |= i < defined.parameters && tokens[i].is("::") &&
                     tokens[i + 1].is(defined.name) && source.classes.contains(tokens[i - 1].text);
    }
    return is_member && defined.name != "operator" &&
           !source.static_functions.contains(defined.name);
}

// In a constant expression or a template's argument, each side gets its own address.
bool is_plain_value(const token_list& tokens, std::size_t name) {
    if (is_name(tokens[name - 1]) || tokens[name - 1].is_any({".", "->"})) return false;
    bool is_in_brackets = false;
    for (std::size_t i = name - 1; i < tokens.size() && !tokens[i].is_any({";", "}"}); --i) {
        if (tokens[i].is_any({"constexpr", "decltype"})) return false;
        if (tokens[i].is("<") && !is_in_brackets) return false;
        is_in_brackets |= tokens[i].opens();
        if (tokens[i].closes() && tokens[i].partner != none) i = tokens[i].partner;
    }
    return true;
}

space side_at(const outline& source, std::size_t index) {
    space side = space::unknown;
    for (const function& each : source.functions) {
        if (each.holds(index)) side = each.is_constexpr ? space::unknown : each.space;
    }
    return side == space::kernel ? space::device : side == space::both ? space::unknown : side;
}

std::map<std::string_view, address_use> address_uses(const token_list& tokens,
                                                     const outline& source, const name_set& names) {
    std::map<std::string_view, address_use> uses;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].is_system || !tokens[i].is_word() || !names.contains(tokens[i].text))
            continue;
        const std::size_t after = tokens[i + 1].is("<") ? tokens.closing_angle(i + 1) + 1 : i + 1;
        if (tokens[after].is("(")) continue;
        const auto known = uses.find(tokens[i].text);
        if (known != uses.end() && known->second.side == space::unknown) continue;
        const space side = is_plain_value(tokens, i) ? side_at(source, i) : space::unknown;
        address_use& use = uses.try_emplace(tokens[i].text, address_use{side, i}).first->second;
        if (use.side != side) use.side = space::unknown;
    }
    return uses;
}

void guard(token_list& tokens, const function& defined, const std::string& check,
           const std::string& arguments) {
    tokens.insert_before(defined.specifier, " __attribute__((noinline, noclone)) ");
    tokens.insert_after(defined.body, " ::cudasim::" + check + "(\"" + std::string(defined.name) +
                                          "\", " + arguments + ", __builtin_return_address(0));");
}

}  // namespace

void guard_indirect_calls(token_list& tokens, const outline& source) {
    std::vector<const function*> plain;
    name_set names;
    for (const function& each : source.functions) {
        if (!can_be_guarded(tokens, each)) continue;
        if (is_virtual(tokens, source, each)) {
            guard(tokens, each, "check_virtual_call", "::cudasim::table_pointer_of(this)");
        } else if (each.name != "operator" && !each.is_in_class &&
                   !tokens[each.parameters - 2].is("::")) {
            plain.push_back(&each);
            names.insert(each.name);
        }
    }
    const auto uses = address_uses(tokens, source, names);
    for (const function* each : plain) {
        const auto use = uses.find(each->name);
        if (use == uses.end() || use->second.side == space::unknown) continue;
        const bool is_on_device = use->second.side == space::device;
        if (is_on_device && each->space == space::device) continue;
        guard(tokens, *each, "check_pointer_call",
              std::string(is_on_device ? "true" : "false") + ", \"" +
                  tokens.where(use->second.first_use) + "\"");
    }
}

}  // namespace simcc
