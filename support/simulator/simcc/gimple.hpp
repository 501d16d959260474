// Reads g++'s dump of each function as it stands before any inlining. There overloads, templates
// and implicit calls have all been resolved, which tokens alone could never do.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace simcc::gimple {

// To standard output, which ccache keeps and repeats, as it would not a file.
inline constexpr const char* dump_flag = "-fdump-tree-fixup_cfg1-lineno-asmname=stdout";

struct place {
    std::string_view file;
    int line = 0;
    int column = 0;
};

// A symbol that a statement uses, other than by calling it.
struct mention {
    std::string_view symbol;
    bool is_address = false;
    bool has_variable_index = false;
};

struct statement {
    place at;
    std::string_view callee = {};  // empty unless this is a direct call
    std::vector<mention> mentions = {};
    bool uses_variable = false;  // as against constants alone
    bool stores_through_pointer = false;
};

struct function {
    std::string_view symbol;
    std::string_view title;  // as in "ns::stack<int>::push"
    std::string_view text;

    std::string_view first_file() const;
    std::vector<statement> statements() const;
};

// `dump` must outlive this. It holds only what the file needs: no unused inline function.
class program {
public:
    explicit program(std::string_view dump);

    const std::vector<function>& functions() const { return functions_; }

    // Null for one that is defined in another file.
    const function* find(std::string_view symbol) const;

    // True if it may build an object in place from the result of a call, as `new (p) T(f())` does.
    // g++ calls no hook for that store.
    bool hides_a_write() const;

private:
    std::vector<function> functions_;
    std::unordered_map<std::string_view, std::size_t> by_symbol_;
};

// As a title has it, without parameters.
std::string demangled(std::string_view symbol);

// The last part of a title, as outline.hpp names functions.
std::string_view base_name(std::string_view title);

// For a message: in quotes, and without template arguments, which can run to pages.
std::string short_name(std::string_view title);

bool is_constructor(std::string_view title);
bool is_destructor(std::string_view title);

}  // namespace simcc::gimple
