#include "simulator/simcc/gimple.hpp"

#include <cxxabi.h>

#include <charconv>
#include <cstdlib>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "simulator/simcc/tokens.hpp"

namespace simcc::gimple {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string_view leading_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

bool starts_with_digit(std::string_view text) {
    return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

// Takes "[file:line:column] " off `rest`, if it starts so. g++ 13 may add " discrim 1".
std::optional<place> take_place(std::string_view& rest) {
    const std::size_t end = rest.find(']');
    const std::size_t second = rest.rfind(':', end);
    const std::size_t first = second == npos || second == 0 ? npos : rest.rfind(':', second - 1);
    if (!rest.starts_with('[') || end == npos || first == npos || rest.find('[', 1) < end ||
        !starts_with_digit(rest.substr(first + 1))) {
        return std::nullopt;
    }
    place found = {rest.substr(1, first - 1)};
    std::from_chars(rest.data() + first + 1, rest.data() + second, found.line);
    std::from_chars(rest.data() + second + 1, rest.data() + end, found.column);
    rest.remove_prefix(std::min(end + 2, rest.size()));
    return found;
}

using names = std::set<std::string_view>;

// The local variable that starts `text`, or one of g++'s own: _7, n.2_5 or D.123. Empty if none.
std::string_view leading_variable(std::string_view text, const names& locals) {
    const std::string_view word = leading_word(text);
    const std::string_view rest = text.substr(word.size());
    if (word.empty() || starts_with_digit(word)) return {};
    if (rest.starts_with('.') && starts_with_digit(rest.substr(1))) {
        return text.substr(0, word.size() + 1 + leading_word(rest.substr(1)).size());
    }
    const bool is_numbered = word[0] == '_' && starts_with_digit(word.substr(1));
    return is_numbered || locals.contains(word) ? word : std::string_view();
}

// A statement reads like C: `_7 = _Z3minRKiS0_ (&_ZL5limit, &D.123);`, with a place before any
// part. `constants` gathers the temporaries that were set from no variable.
statement read_statement(place at, std::string_view rest, const names& locals, names& constants) {
    statement read = {at};
    const std::string_view result = leading_variable(rest, locals);
    const std::string_view operands = rest.substr(rest.find(" = ") == npos ? 0 : rest.find(" = "));
    const std::string_view target = rest.substr(0, rest.size() - operands.size());
    read.stores_through_pointer = target.find('*') != npos || target.find("->") != npos;
    char before = ' ';
    bool follows_struct = false;
    while (!rest.empty() && !rest.starts_with("//")) {
        if (rest[0] == '[' && take_place(rest)) continue;
        const std::string_view variable = leading_variable(rest, locals);
        const std::string_view word = variable.empty() ? leading_word(rest) : variable;
        if (word.empty()) {
            before = rest[0];
            rest.remove_prefix(before == '"' ? quoted_length(rest) : 1);
            continue;
        }
        rest.remove_prefix(word.size());
        // A member, a label, a type, or a number.
        if (std::exchange(follows_struct, word == "struct" || word == "union")) continue;
        if (std::string_view(".<>").find(before) != npos || starts_with_digit(word)) continue;
        if (!variable.empty()) {
            read.uses_variable |= rest.size() < operands.size() && !constants.contains(variable);
        } else if (rest.starts_with(" (")) {
            if (before == ' ' && word != "if" && word != "switch") read.callee = word;
        } else if (word != "MEM" && before != '[' && (before != '(' || word.starts_with("_Z"))) {
            const bool has_index = rest.starts_with('[') && !starts_with_digit(rest.substr(1));
            read.mentions.push_back({word, before == '&', has_index});
        }
    }
    if (!read.uses_variable && !locals.contains(result)) constants.insert(result);
    return read;
}

}  // namespace

std::string_view function::first_file() const {
    const std::size_t line = text.find("\n  [");
    std::string_view rest = line == npos ? "" : text.substr(line + 3);
    return take_place(rest).value_or(place{}).file;
}

std::vector<statement> function::statements() const {
    // Parameters and local variables are declared before the first block.
    const std::size_t code = std::min(text.find("\n  <bb "), text.size());
    names locals;
    names constants;
    for (std::size_t i = 0; i < code; ++i) {
        const std::string_view word = leading_word(text.substr(i));
        if (!word.empty() && !starts_with_digit(word)) locals.insert(word);
        i += word.size();
    }
    std::vector<statement> all;
    for (std::size_t i = text.find("\n  [", code); i != npos; i = text.find("\n  [", i + 1)) {
        std::string_view line = text.substr(i + 3, text.find('\n', i + 1) - (i + 3));
        if (const auto at = take_place(line))
            all.push_back(read_statement(*at, line, locals, constants));
    }
    return all;
}

// Each starts: ;; Function TITLE (SYMBOL, funcdef_no=...). A heading alone may come first.
program::program(std::string_view dump) {
    constexpr std::string_view heading = "\n;; Function ";
    for (std::size_t at = dump.find(heading); at != npos;) {
        const std::size_t first = at + heading.size();
        at = dump.find(heading, first);
        const std::string_view whole = dump.substr(first, at - first);
        const std::size_t end = whole.find(", funcdef_no=");
        const std::size_t open = whole.rfind(" (", end);
        if (end == npos || open == npos || whole.find("\n{", end) == npos) continue;
        const std::string_view symbol = whole.substr(open + 2, end - open - 2);
        by_symbol_.emplace(symbol, functions_.size());
        functions_.push_back({symbol, whole.substr(0, open), whole.substr(end)});
    }
}

// A constructor or destructor is called as C1 or D1, which is often only an alias of C2 or D2.
const function* program::find(std::string_view symbol) const {
    auto found = by_symbol_.find(symbol);
    for (std::size_t i = 1; i < symbol.size() && found == by_symbol_.end(); ++i) {
        if (symbol[i] != '1' || std::string_view("CDI").find(symbol[i - 1]) == npos) continue;
        found = by_symbol_.find(std::string(symbol).replace(i, 1, "2"));
    }
    return found == by_symbol_.end() ? nullptr : &functions_[found->second];
}

// An object's members are built by constructors, however deep. One from another file may do
// anything, but for the standard library's.
bool program::hides_a_write() const {
    std::vector<const function*> builders;
    for (const function& each : functions_) {
        if (each.text.find("_ZnwmPv (") != npos || each.text.find("_ZnamPv (") != npos)
            builders.push_back(&each);
    }
    for (std::size_t i = 0; i < builders.size(); ++i) {
        for (const statement& made : builders[i]->statements()) {
            if (made.callee.empty()) continue;
            if (made.stores_through_pointer) return true;
            const std::string title = demangled(made.callee);
            if (!is_constructor(title)) continue;
            const function* callee = find(made.callee);
            if (callee == nullptr && !title.starts_with("std::")) return true;
            if (callee != nullptr && std::ranges::count(builders, callee) == 0)
                builders.push_back(callee);
        }
    }
    return false;
}

std::string demangled(std::string_view symbol) {
    std::string name(symbol);
    if (!name.starts_with("_Z")) return name;
    const std::unique_ptr<char, void (*)(void*)> result(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    if (!result) return name;
    name = result.get();
    if (name.find("::", name.rfind(')')) != npos) return name;  // a variable, in a namespace
    int depth = 0;
    for (std::size_t i = name.rfind(')'); i != npos; --i) {
        depth += (name[i] == ')') - (name[i] == '(');
        if (depth == 0) return name.substr(0, i);
    }
    return name;
}

std::string_view base_name(std::string_view title) {
    std::string_view name;
    int depth = 0;
    for (std::size_t i = 0; i < title.size() && name != "operator"; ++i) {
        const std::string_view word = leading_word(title.substr(i));
        if (word.empty()) {
            depth += (std::string_view("<([{").find(title[i]) != npos) -
                     (std::string_view(">)]}").find(title[i]) != npos);
            if (depth == 0 && title[i] == ':') name = {};
            continue;
        }
        if (depth == 0) name = word;
        i += word.size() - 1;
    }
    return name;
}

std::string short_name(std::string_view title) {
    if (title.find("<lambda") != npos && title.find("::operator()") != npos) return "a lambda";
    std::string name;
    int depth = 0;
    for (std::size_t i = 0; i < title.size(); ++i) {
        if (depth == 0 && title.substr(i).starts_with("operator")) {
            name += title.substr(i, title.find('<', i + std::size("operator<<") - 1) - i);
            break;
        }
        depth += title[i] == '<';
        if (depth == 0) name += title[i];
        depth -= title[i] == '>';
    }
    for (const std::string_view noise : {"{anonymous}::", "(anonymous namespace)::", "__cxx11::"}) {
        if (const std::size_t at = name.find(noise); at != name.npos) name.erase(at, noise.size());
    }
    return "'" + name + "'";
}

bool is_destructor(std::string_view title) {
    return title.find("::~") != npos;
}

bool is_constructor(std::string_view title) {
    const std::string name(base_name(title));
    return title.ends_with(name + "::" + name) || title.ends_with(">::" + name);
}

}  // namespace simcc::gimple
