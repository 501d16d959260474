// Preprocessed C++ as tokens, with edits that leave the lines and columns of messages right.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace simcc {

// Its message is complete, in the compiler's own format: "file:line: error: ...".
struct source_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

enum class token_kind { word, literal, punctuation };

struct token {
    std::string_view text = {};
    token_kind kind = token_kind::punctuation;
    std::string_view file = {};  // as the line marker spells it
    int line = 0;
    int column = 0;
    bool is_system = false;    // from a system header, or from a macro of one
    std::size_t partner = -1;  // of a bracket that is balanced

    bool is(std::string_view other) const { return text == other; }
    bool is_any(std::initializer_list<std::string_view> others) const {
        return std::ranges::find(others, text) != others.end();
    }
    bool is_word() const { return kind == token_kind::word; }
    bool opens() const { return is("(") || is("[") || is("{"); }
    bool closes() const { return is(")") || is("]") || is("}"); }
};

inline constexpr std::size_t none = -1;

bool is_word_character(char c);

// The length of the string or character literal that starts `rest`. One that is never closed ends
// with its line.
std::size_t quoted_length(std::string_view rest);

// Of the word, the literal or the sign that starts `rest`.
std::size_t token_length(std::string_view rest);

// `source` must outlive this. Any text at all is accepted; the compiler will judge it.
class token_list {
public:
    explicit token_list(std::string_view source);

    std::size_t size() const { return tokens_.size(); }

    // The files that are not system headers, even those that gave only macros.
    const std::set<std::string_view>& user_files() const { return user_files_; }

    // An index out of range, `none` included, gives an empty token.
    const token& operator[](std::size_t index) const {
        static constexpr token nothing;
        return index < size() ? tokens_[index] : nothing;
    }

    // The index after this token, or after the whole bracket if it opens one.
    std::size_t skip(std::size_t index) const;

    // The > that ends the template arguments which start at `index`, or the reverse; or `none`.
    std::size_t closing_angle(std::size_t index) const;
    std::size_t opening_angle(std::size_t index) const;

    // Tokens [first, end) on one line.
    std::string join(std::size_t first, std::size_t end) const;

    // Tokens [first, last] exactly as the source has them, line markers included.
    std::string_view source_of(std::size_t first, std::size_t last) const;

    // "file:line"
    std::string where(std::size_t index) const;

    [[noreturn]] void fail(std::size_t index, const std::string& message) const;

    void insert_before(std::size_t index, const std::string& text) { edits_[index].before += text; }
    void insert_after(std::size_t index, const std::string& text);
    void replace(std::size_t index, std::string text);
    void erase(std::size_t first, std::size_t end);

    // Gives a token one of machine/call_table.hpp's marks, unless it has one.
    void mark(std::size_t index, int number);

    std::string edited_source() const;

private:
    struct edit {
        std::string before;
        std::string after;
        bool is_replaced = false;
        std::string replacement;
        int mark = 0;
    };

    void pair_brackets();
    std::string return_to(const token& at, std::size_t later, int mark = 0) const;

    std::string_view source_;
    std::vector<token> tokens_;
    std::set<std::string_view> user_files_;
    std::map<std::size_t, edit> edits_;
};

}  // namespace simcc
