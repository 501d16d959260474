// An index into a local array is checked where it stands, which costs little. An array that is also
// used through a pointer is moved between fences, and then every access to it is watched.

#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/declarations.hpp"
#include "simulator/simcc/guards.hpp"

namespace simcc {
namespace {

using words = std::initializer_list<std::string_view>;

// Outside any inner brackets.
bool has_word(const token_list& tokens, std::size_t first, std::size_t end, words wanted) {
    for (std::size_t i = first; i < end; i = tokens.skip(i)) {
        if (tokens[i].is_any(wanted)) return true;
    }
    return false;
}

// The name in `type *name[...]`, or `none` if the statement is no declaration.
std::size_t first_declared_name(const token_list& tokens, std::size_t first) {
    if (!is_name(tokens[first]) && !tokens[first].is_any({"constexpr", "::", "["})) return none;
    std::size_t name = none;
    std::size_t i = first;
    for (; tokens[i].is_word() || tokens[i].is_any({"::", "<", "*", "&"}) ||
           (tokens[i].is("[") && tokens[i + 1].is("["));
         i = step(tokens, i)) {
        if (tokens[i].is_any({"delete", "new", "sizeof", "using"})) return none;
        if (tokens[i].is("<") && step(tokens, i) == i + 1) return none;
        if (tokens[i].is_word() && !tokens[i + 1].is("(")) name = i;
        if (tokens[i].is_word() && step(tokens, i) == i + 1 && tokens[i + 1].is("(")) name = i;
    }
    const bool has_type = name != none && name > first && !tokens[name - 1].is("::");
    return has_type && tokens[i].is_any({"[", "=", ",", ";", "(", "{"}) ? name : none;
}

void read_statement(const token_list& tokens, std::size_t first, std::size_t scope,
                    std::vector<local_variable>& found) {
    const std::size_t first_name = first_declared_name(tokens, first);
    if (first_name == none) return;
    std::vector<std::size_t> names = {first_name};
    std::size_t end = first_name;
    for (; !tokens[end].is(";"); end = step(tokens, end)) {
        if (end >= tokens.size() || tokens[end].closes()) return;
        if (!tokens[end].is(",")) continue;
        while (tokens[end + 1].is_any({"*", "&", "const", "__restrict__"})) ++end;
        if (tokens[end + 1].is_word()) names.push_back(end + 1);
    }
    const bool is_on_stack = !has_word(
        tokens, first, first_name,
        {"static", "extern", "__shared__", "__device__", "constexpr", "typedef", "thread_local"});
    const bool is_std_array = has_word(tokens, first, first_name, {"array"});
    for (const std::size_t name : names) {
        found.push_back(
            {name, first, end, scope, is_on_stack && (is_std_array || tokens[name + 1].is("["))});
    }
}

class array_guard {
public:
    array_guard(token_list& tokens, const function& outer, const outline& source,
                const name_set& member_arrays)
        : tokens_(tokens), outer_(outer), source_(source), member_arrays_(member_arrays) {}

    void run();

private:
    bool may_name_array(std::size_t index) const;
    bool is_in_parameters(std::size_t index) const;
    bool takes_address(std::size_t first) const;
    void check_index(std::size_t name);
    bool can_move(const local_variable& array) const;
    bool is_used_by_pointer(const local_variable& array) const;
    void fence(const local_variable& array);

    std::size_t index_count(std::size_t name) const {
        std::size_t count = 0;
        for (std::size_t i = name + 1; tokens_[i].is("[") && tokens_[i].partner != none;
             i = tokens_.skip(i)) {
            ++count;
        }
        return count;
    }
    bool is_member(std::size_t name) const { return tokens_[name - 1].is_any({".", "->", "::"}); }

    token_list& tokens_;
    const function& outer_;
    const outline& source_;
    const name_set& member_arrays_;
    const std::vector<local_variable> locals_ = local_variables(tokens_, outer_);
};

// Backwards, since in `a[i].b[j]` the later name's check goes around the earlier's.
void array_guard::run() {
    for (std::size_t i = outer_.end; i > outer_.body; --i) {
        if (tokens_[i].is_word() && index_count(i) != 0 && may_name_array(i)) check_index(i);
    }
    // g++ allows an array's length to be a variable, and nvcc does not.
    if (outer_.space != space::both && std::ranges::any_of(locals_, &local_variable::is_array) &&
        !tokens_[outer_.body].file.empty() && !tokens_[outer_.end].is_system) {
        tokens_.insert_after(
            outer_.body, "\n#pragma GCC diagnostic push\n#pragma GCC diagnostic error \"-Wvla\"\n");
        tokens_.insert_before(outer_.end, "\n#pragma GCC diagnostic pop");
    }
    if (outer_.is_constexpr) return;
    for (const local_variable& each : locals_) {
        if (each.is_array && is_used_by_pointer(each) && can_move(each)) fence(each);
    }
}

bool array_guard::may_name_array(std::size_t index) const {
    const local_variable* declared = nullptr;
    for (const local_variable& each : locals_) {
        if (each.name == index) return false;
        if (each.name < index && index < tokens_[each.scope].partner && !is_member(index) &&
            tokens_[each.name].is(tokens_[index].text)) {
            declared = &each;
        }
    }
    if (declared ? !declared->is_array : !member_arrays_.contains(tokens_[index].text))
        return false;
    // A declaration that was not understood must not be taken for a use.
    return !is_name(tokens_[index - 1]) && !tokens_[index + 2].is("]") && !is_in_parameters(index);
}

bool array_guard::is_in_parameters(std::size_t index) const {
    for (const function* inner = &outer_ + 1;
         inner != std::to_address(source_.functions.end()) && inner->first < index; ++inner) {
        if (index < inner->body) return true;
    }
    return false;
}

// That may be one past the end, or never be used.
bool array_guard::takes_address(std::size_t first) const {
    while (tokens_[first - 1].is("(")) --first;
    const token& operand = tokens_[first - 2];
    return tokens_[first - 1].is("addressof") ||
           (tokens_[first - 1].is("&") && !is_name(operand) && !operand.is("]") &&
            operand.kind != token_kind::literal);
}

void array_guard::check_index(std::size_t name) {
    const std::size_t first = start_of_callee(tokens_, name);
    if (first == none || tokens_[first].is_any({".", "->"}) || takes_address(first)) return;
    for (std::size_t i = first; i < name; i = tokens_.skip(i)) {
        if (tokens_[i].is(">") || (i > first && tokens_[i].is("("))) return;
    }
    tokens_.insert_before(first, " ::cudasim::bounded<" + std::to_string(index_count(name)) +
                                     ">(\"" + std::string(tokens_[name].text) + "\", ");
    tokens_.insert_after(name, ")");
}

bool array_guard::is_used_by_pointer(const local_variable& array) const {
    const std::size_t rank = index_count(array.name);
    for (std::size_t i = array.semicolon; i < tokens_[array.scope].partner; ++i) {
        if (!tokens_[i].is(tokens_[array.name].text) || is_member(i)) continue;
        const bool is_whole = tokens_[i - 1].is_any({"sizeof", ":"}) || tokens_[i - 2].is("sizeof");
        if (rank != 0 && !is_whole && (index_count(i) < rank || takes_address(i))) return true;
    }
    return false;
}

// Its name becomes a reference, declared after the statement, and nothing may jump past that.
bool array_guard::can_move(const local_variable& array) const {
    const std::size_t scope_end = tokens_[array.scope].partner;
    std::size_t head = array.scope;
    while (head > 0 && !tokens_[head - 1].is_any({";", "{", "}"})) --head;
    if (!tokens_[array.scope].is("{") ||
        has_word(tokens_, head, array.scope, {"struct", "union", "class"}) ||
        has_word(tokens_, array.first, scope_end, {"case", "default"})) {
        return false;
    }
    bool is_constant_expression = false;
    for (std::size_t i = outer_.body; i < outer_.end; ++i) {
        const token& next = tokens_[i];
        if (next.is("goto")) return false;
        is_constant_expression = next.is_any({"constexpr", "static_assert", "decltype"}) ||
                                 (is_constant_expression && !next.is_any({";", "{"}));
        if (i <= array.name || i > scope_end || !next.is(tokens_[array.name].text)) continue;
        if (i < array.semicolon || is_constant_expression || tokens_[i - 2].is("size"))
            return false;
    }
    return true;
}

void array_guard::fence(const local_variable& array) {
    const std::string name(tokens_[array.name].text);
    const std::string declared = "cudasim_declared_" + name;
    std::size_t after = array.name + 1;
    while (tokens_[after].is("[") || tokens_[after].is_word()) after = step(tokens_, after);
    const bool has_initialiser = !tokens_[after].is_any({",", ";"});
    tokens_.replace(array.name, declared);
    tokens_.insert_after(array.semicolon,
                         " ::cudasim::fenced<decltype(" + declared + "), __alignof__(" + declared +
                             "), " + (has_initialiser ? "true" : "false") + "> cudasim_fenced_" +
                             name + "(" + declared + ", \"" + name + "\"); auto& " + name +
                             " = cudasim_fenced_" + name + ".values();");
}

}  // namespace

std::vector<local_variable> local_variables(const token_list& tokens, const function& outer) {
    std::vector<local_variable> found;
    std::vector<std::size_t> scopes;
    for (std::size_t i = outer.body; i < outer.end; ++i) {
        const token& next = tokens[i];
        const bool opens_scope = next.is("{") || (next.is("(") && tokens[i - 1].is("for"));
        if (opens_scope && next.partner != none) scopes.push_back(i);
        if (next.closes() && next.partner == scopes.back()) scopes.pop_back();
        if (opens_scope || next.is_any({";", "}"}))
            read_statement(tokens, i + 1, scopes.back(), found);
    }
    return found;
}

void guard_local_arrays(token_list& tokens, const outline& source) {
    // No reference can be bound to a member of a packed struct.
    const name_set member_arrays = source.has_packed_struct ? name_set() : source.member_arrays;
    std::size_t end = 0;
    for (const function& each : source.functions) {
        if (each.body < end || !each.runs_on_device() || tokens[each.body].is_system) continue;
        end = each.end;
        array_guard(tokens, each, source, member_arrays).run();
    }
}

}  // namespace simcc
