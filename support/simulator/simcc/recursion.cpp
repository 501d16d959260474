// Finds the calls that must take stack on a GPU, and has each counted while it lasts.
//
// Calls are followed by name, which finds too many; the runtime counts only those that do come
// round again. nvcc makes a loop of a call that has nothing left to do but return, or add.

#include <map>

#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/guards.hpp"

namespace simcc {
namespace {

// The smallest frame that `nvcc -Xptxas -v` reports for a recursive function, for sm_75 and sm_90.
// Two functions that call each other may be inlined into one.
constexpr int least_frame_bytes = 16;

struct call {
    std::size_t first;
    std::size_t name;
    std::size_t end;  // the closing parenthesis
};

// What is left to do when a call returns, from the least to the most.
enum class rest { nothing, arithmetic, work };

std::vector<call> calls_in(const token_list& tokens, const function& caller,
                           const name_set& names) {
    std::vector<call> found;
    for (std::size_t i = caller.body; i < caller.end; ++i) {
        if (!names.contains(tokens[i].text)) continue;
        const std::size_t open = tokens[i + 1].is("<") ? tokens.closing_angle(i + 1) + 1 : i + 1;
        const std::size_t first = start_of_callee(tokens, i);
        if (open == 0 || !tokens[open].is("(") || tokens[open].partner == none || first == none)
            continue;
        // Neither a declaration, nor a part of one, nor a call that is never made.
        if (is_name(tokens[first - 1]) || tokens[first - 1].is_any({">", "~"}) ||
            tokens[first].is_any({".", "->"}) ||
            tokens[tokens[open].partner + 1].is_any({"{", "const"}) ||
            tokens[first - 2].is_any({"decltype", "sizeof", "noexcept", "constexpr"})) {
            continue;
        }
        // f<depth + 1>(x) and f(rest...) call another instance, and need not be slowed by counting.
        bool is_other_instance = tokens[tokens[open].partner - 1].is("...");
        for (std::size_t k = i; k < open; ++k)
            is_other_instance |= tokens[k].is_any({"+", "-", "/"});
        if (!is_other_instance) found.push_back({first, i, tokens[open].partner});
    }
    return found;
}

class recursion_guard {
public:
    recursion_guard(token_list& tokens, const function& caller, std::vector<call> calls)
        : tokens_(tokens), caller_(caller), calls_(std::move(calls)) {}

    void run();

private:
    std::size_t enclosing(std::size_t index) const;
    std::size_t start_of_statement(std::size_t index) const;
    std::size_t end_of_statement(std::size_t first) const;
    std::vector<std::size_t> tokens_after(const call& made, bool& is_in_loop) const;
    bool is_store(std::size_t equals) const;
    rest rest_after(const call& made, const std::vector<std::size_t>& after) const;
    std::string frame_bytes(const call& made, const std::vector<std::size_t>& after) const;

    token_list& tokens_;
    const function& caller_;
    const std::vector<call> calls_;
};

void recursion_guard::run() {
    bool may_be_loop = false;
    for (const call& made : calls_) {
        bool is_in_loop = false;
        const std::vector<std::size_t> after = tokens_after(made, is_in_loop);
        const rest left = is_in_loop ? rest::work : rest_after(made, after);
        may_be_loop |= left != rest::work && tokens_[made.name].is(caller_.name) &&
                       (made.first == made.name || tokens_[made.name - 1].is("->"));
        if (left == rest::nothing || caller_.is_constexpr) continue;
        tokens_.insert_before(made.first, std::string(" ::cudasim::nest<") +
                                              (left == rest::arithmetic ? "true" : "false") +
                                              ">(\"" + std::string(caller_.name) + "\", " +
                                              frame_bytes(made, after) +
                                              ", [&]() -> decltype(auto) { return ");
        tokens_.insert_after(made.end, "; })");
    }
    // So g++ must make a loop of it too, or a depth that a GPU allows would overflow our own stack.
    if (may_be_loop && caller_.specifier != none) {
        tokens_.insert_before(caller_.specifier,
                              " __attribute__((optimize(\"optimize-sibling-calls\"))) ");
    }
}

// The bracket that is open at `index`.
std::size_t recursion_guard::enclosing(std::size_t index) const {
    for (--index; index > caller_.body && !tokens_[index].opens(); --index) {
        if (tokens_[index].partner != none) index = tokens_[index].partner;
    }
    return std::max(index, caller_.body);
}

// With any `if (...)`, `else` or `for (...)` that leads up to it.
std::size_t recursion_guard::start_of_statement(std::size_t index) const {
    for (; index > caller_.body + 1 && !tokens_[index - 1].is_any({";", "{", "}"}); --index) {
        if (tokens_[index - 1].closes() && tokens_[index - 1].partner != none)
            index = tokens_[index - 1].partner + 1;
    }
    return index;
}

// The index after it, and after any `else` that follows.
std::size_t recursion_guard::end_of_statement(std::size_t first) const {
    std::size_t i = first;
    while (i < caller_.end && !tokens_[i].is_any({";", "{", "}"})) i = tokens_.skip(i);
    if (!tokens_[i].is("}")) i = tokens_.skip(i);
    return i < caller_.end && tokens_[i].is("else") ? end_of_statement(i + 1) : i;
}

// Those that may run between the call's return and the caller's.
std::vector<std::size_t> recursion_guard::tokens_after(const call& made, bool& is_in_loop) const {
    std::vector<std::size_t> after;
    const auto has = [&](std::size_t first, std::size_t end, std::string_view word) {
        for (; first < end; first = tokens_.skip(first)) {
            if (tokens_[first].is(word)) return true;
        }
        return false;
    };
    std::size_t first = start_of_statement(made.first);
    std::size_t i = made.end + 1;
    for (; i < caller_.end && !tokens_[i].is_any({";", "{"}); ++i) {
        if (tokens_[i].is(":") && !has(made.end, i, "?")) {
            while (i < caller_.end && !tokens_[i].is(";") && !tokens_[i].closes())
                i = tokens_.skip(i);
            if (tokens_[i].is(";")) break;
        }
        after.push_back(i);
    }
    if (has(first, made.first, "return")) return after;

    for (std::size_t inner = made.first; i < caller_.end;) {
        is_in_loop |=
            has(first, inner, "for") || has(first, inner, "while") || has(first, inner, "do");
        for (i = end_of_statement(i); i < caller_.end && !tokens_[i].is("}");) {
            if (tokens_[i].is_any({"break", "case", "default"})) return after;
            const bool returns = tokens_[i].is("return");
            for (const std::size_t end = end_of_statement(i); i < end; ++i) after.push_back(i);
            if (returns) return after;
        }
        if (i >= caller_.end || tokens_[i].partner == none) break;
        i = inner = tokens_[i].partner;
        first = start_of_statement(inner);
    }
    return after;
}

// To memory, as against a variable.
bool recursion_guard::is_store(std::size_t equals) const {
    std::size_t last = equals - 1;
    if (!tokens_[equals].is("=") || tokens_[last].is(">")) return false;
    if (tokens_[last].is_any({"+", "-", "*", "|", "&", "^"})) --last;
    return tokens_[last].is("]") || tokens_[last - 1].is("->") ||
           (tokens_[last - 1].is("*") && starts_statement(tokens_, last - 1));
}

rest recursion_guard::rest_after(const call& made, const std::vector<std::size_t>& after) const {
    std::size_t first = made.first;
    for (std::size_t open = enclosing(first); !tokens_[open].is("{"); open = enclosing(open)) {
        if (tokens_[open].is("[") || is_name(tokens_[open - 1])) return rest::work;
        first = open;
    }
    if (is_store(first - 1) || tokens_[first - 1].is_any({"-", "/", "%"}) ||
        tokens_[made.end + 1].is_any({"/", "%", "<<"})) {
        return rest::work;
    }
    const auto is_arithmetic = [&](std::size_t i) {
        return tokens_[i].is_any({"+", "-", "*", "/"});
    };
    bool has_arithmetic =
        is_arithmetic(first - 1) ||
        (tokens_[first - 1].is("=") && is_arithmetic(first - 2) && !tokens_[first - 2].is("*"));
    for (const std::size_t i : after) {
        if (is_store(i) || tokens_[i].is("printf") || tokens_[i].text.starts_with("atomic") ||
            std::ranges::count(calls_, i, &call::name) != 0) {
            return rest::work;
        }
        has_arithmetic |= is_arithmetic(i);
    }
    return has_arithmetic ? rest::arithmetic : rest::nothing;
}

// An array that is read after the call, at a varying index, must be kept on the stack meanwhile.
std::string recursion_guard::frame_bytes(const call& made,
                                         const std::vector<std::size_t>& after) const {
    const bool is_self = tokens_[made.name].is(caller_.name);
    std::string bytes = std::to_string(is_self ? least_frame_bytes : least_frame_bytes / 2);
    for (const local_variable& each : local_variables(tokens_, caller_)) {
        if (!each.is_array || each.semicolon > made.first || tokens_[each.scope].partner < made.end)
            continue;
        const std::string_view name = tokens_[each.name].text;
        const auto uses_whole = [&](std::size_t i) {
            return tokens_[i].is(name) && tokens_[i + 2].kind != token_kind::literal;
        };
        bool is_set_before = false;
        for (std::size_t i = each.name + 1; i < made.end; ++i) is_set_before |= uses_whole(i);
        if (is_set_before && std::ranges::any_of(after, uses_whole))
            bytes += " + sizeof " + std::string(name);
    }
    return bytes;
}

bool reaches(const std::map<std::string_view, name_set>& callees, std::string_view from,
             std::string_view to, name_set& seen) {
    return from == to || (seen.insert(from).second &&
                          std::ranges::any_of(callees.at(from), [&](std::string_view next) {
                              return reaches(callees, next, to, seen);
                          }));
}

}  // namespace

void guard_recursion(token_list& tokens, const outline& source) {
    std::vector<const function*> functions;
    name_set names;
    for (const function& each : source.functions) {
        // A constructor has the name of a type, and what follows that need not be a call.
        if ((each.space == space::device || each.space == space::both) && each.name != "operator" &&
            !tokens[each.body].is_system && !source.classes.contains(each.name) &&
            (functions.empty() || !functions.back()->holds(each.body))) {
            functions.push_back(&each);
            names.insert(each.name);
        }
    }
    std::map<std::string_view, name_set> callees;
    for (const function* each : functions) {
        name_set& called = callees[each->name];
        for (const call& made : calls_in(tokens, *each, names))
            called.insert(tokens[made.name].text);
    }
    for (const function* each : functions) {
        std::vector<call> calls = calls_in(tokens, *each, names);
        std::erase_if(calls, [&](const call& made) {
            name_set seen;
            return !reaches(callees, tokens[made.name].text, each->name, seen);
        });
        recursion_guard(tokens, *each, std::move(calls)).run();
    }
}

}  // namespace simcc
