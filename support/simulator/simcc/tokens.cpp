#include "simulator/simcc/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <memory>
#include <tuple>

#include "simulator/machine/call_table.hpp"

namespace simcc {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// Each of these gives the length of what starts `rest`.

std::size_t line_length(std::string_view rest) {
    return std::min(rest.find('\n'), rest.size());
}

std::size_t word_length(std::string_view rest) {
    return std::ranges::find_if_not(rest, is_word_character) - rest.begin();
}

std::size_t number_length(std::string_view rest) {
    std::size_t length = 1;
    while (length < rest.size()) {
        const char c = rest[length];
        const bool is_separator =
            c == '\'' && length + 1 < rest.size() && is_word_character(rest[length + 1]);
        const int before = std::tolower(static_cast<unsigned char>(rest[length - 1]));
        const bool is_exponent_sign = (c == '-' || c == '+') && (before == 'e' || before == 'p');
        if (!is_word_character(c) && c != '.' && !is_separator && !is_exponent_sign) break;
        ++length;
    }
    return length;
}

std::size_t raw_string_length(std::string_view rest) {
    const std::size_t open = rest.find('(');
    if (open >= line_length(rest)) return quoted_length(rest);
    const std::string end = ")" + std::string(rest.substr(1, open - 1)) + '"';
    const std::size_t found = rest.find(end, open);
    return found == rest.npos ? rest.size() : found + end.size();
}

// > always stands alone, since >> may end two lists of template arguments.
std::size_t punctuation_length(std::string_view rest) {
    for (const std::string_view joined : {"...", "::", "->", "<<", "<=", "==", "!=", "&&"}) {
        if (rest.starts_with(joined)) return joined.size();
    }
    return 1;
}

std::pair<token_kind, std::size_t> classify(std::string_view rest) {
    if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1])))
        return {token_kind::literal, number_length(rest)};
    if (rest[0] == '"' || rest[0] == '\'') return {token_kind::literal, quoted_length(rest)};
    const std::size_t length = word_length(rest);
    if (length == 0) return {token_kind::punctuation, punctuation_length(rest)};
    if (rest.substr(length, 1) == "\"" &&
        token{rest.substr(0, length)}.is_any({"R", "LR", "uR", "UR", "u8R"})) {
        return {token_kind::literal, length + raw_string_length(rest.substr(length))};
    }
    return {token_kind::word, length};
}

// A marker reads: # 12 "file" 1 3. It describes the next line, and 3 means a system header.
void apply_marker(std::string_view directive, token& place) {
    const std::size_t quote = directive.find('"');
    if (directive.size() < 3 || !is_digit(directive[2]) || quote == directive.npos) return;
    std::from_chars(directive.data() + 2, directive.data() + quote, place.line);
    --place.line;
    const std::size_t length = quoted_length(directive.substr(quote));
    place.file = directive.substr(quote + 1, std::max<std::size_t>(length, 2) - 2);
    place.is_system = directive.find('3', quote + length) != directive.npos;
}

char opener_of(char closer) {
    return closer == ')' ? '(' : closer == ']' ? '[' : '{';
}

}  // namespace

bool is_word_character(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

std::size_t quoted_length(std::string_view rest) {
    for (std::size_t i = 1; i < rest.size(); ++i) {
        if (rest[i] == '\n') return i;
        if (rest[i] == rest[0]) return i + 1;
        if (rest[i] == '\\' && rest.substr(i + 1, 1) != "\n") ++i;
    }
    return rest.size();
}

std::size_t token_length(std::string_view rest) {
    return classify(rest).second;
}

token_list::token_list(std::string_view source) : source_(source) {
    token next = {.line = 1};
    bool is_line_start = true;
    const char* line_start = source.data();
    tokens_.reserve(source.size() / 4);
    for (std::string_view rest = source; !rest.empty();) {
        std::size_t length = 1;
        if (rest[0] == '#' && is_line_start) {
            length = line_length(rest);
            apply_marker(rest.substr(0, length), next);
            if (!next.is_system) user_files_.insert(next.file);
        } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
            std::tie(next.kind, length) = classify(rest);
            next.text = rest.substr(0, length);
            next.column = static_cast<int>(rest.data() - line_start) + 1;
            tokens_.push_back(next);
        }
        for (const char& each : rest.substr(0, length)) {
            if (each == '\n') ++next.line, line_start = &each + 1;
        }
        is_line_start = rest[0] == '\n' || (is_line_start && rest[0] == ' ');
        rest.remove_prefix(length);
    }
    pair_brackets();
}

// A closing brace also gives up on whatever is still open inside it, so one slip stays local.
void token_list::pair_brackets() {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < size(); ++i) {
        if (tokens_[i].kind != token_kind::punctuation) continue;
        if (tokens_[i].opens()) open.push_back(i);
        if (!tokens_[i].closes()) continue;
        const char wanted = opener_of(tokens_[i].text[0]);
        while (wanted == '{' && !open.empty() && !tokens_[open.back()].is("{")) open.pop_back();
        if (open.empty() || tokens_[open.back()].text[0] != wanted) continue;
        tokens_[i].partner = open.back();
        tokens_[open.back()].partner = i;
        open.pop_back();
    }
}

std::size_t token_list::skip(std::size_t index) const {
    const std::size_t partner = (*this)[index].partner;
    return (partner != none && partner > index ? partner : index) + 1;
}

std::size_t token_list::closing_angle(std::size_t index) const {
    int depth = 0;
    for (; index < size() && !tokens_[index].is(";") && !tokens_[index].closes();
         index = skip(index)) {
        if (tokens_[index].is("<")) ++depth;
        if (tokens_[index].is(">") && --depth == 0) return index;
    }
    return none;
}

std::size_t token_list::opening_angle(std::size_t index) const {
    int depth = 0;
    for (; index < size() && !tokens_[index].is(";") && !tokens_[index].opens(); --index) {
        if (tokens_[index].is(">")) ++depth;
        if (tokens_[index].is("<") && --depth == 0) return index;
        if (tokens_[index].partner != none) index = tokens_[index].partner;
    }
    return none;
}

std::string token_list::join(std::size_t first, std::size_t end) const {
    std::string joined;
    for (std::size_t i = first; i < std::min(end, size()); ++i) {
        if (i > first && tokens_[i - 1].text.end() != tokens_[i].text.begin()) joined += ' ';
        joined += tokens_[i].text;
    }
    return joined;
}

std::string_view token_list::source_of(std::size_t first, std::size_t last) const {
    return {tokens_.at(first).text.begin(), tokens_.at(last).text.end()};
}

std::string token_list::where(std::size_t index) const {
    return std::string((*this)[index].file) + ":" + std::to_string((*this)[index].line);
}

void token_list::fail(std::size_t index, const std::string& message) const {
    throw source_error(where(index) + ": error: " + message);
}

// Constructs are met from the outside in, so what is added later must close first.
void token_list::insert_after(std::size_t index, const std::string& text) {
    edits_[index].after.insert(0, text);
}

void token_list::replace(std::size_t index, std::string text) {
    edits_[index].is_replaced = true;
    edits_[index].replacement = std::move(text);
}

// Spaces keep the columns of the compiler's messages right.
void token_list::erase(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < std::min(end, size()); ++i) {
        std::string blank(tokens_[i].text);
        std::ranges::replace_if(
            blank, [](char c) { return c != '\n'; }, ' ');
        replace(i, std::move(blank));
    }
}

void token_list::mark(std::size_t index, int number) {
    if (index < size() && edits_[index].mark == 0) edits_[index].mark = number;
}

// A line marker and spaces, after which the compiler takes the text to stand where `at` starts,
// or this many columns later.
std::string token_list::return_to(const token& at, std::size_t later, int mark) const {
    if (at.file.empty() || at.is_system || at.text.find('\n') != at.text.npos) return "";
    std::string file(at.file);
    const std::size_t name = file.rfind('/') + 1;
    for (; mark > 0; --mark) file.insert(name, call_table::mark_text);
    return "\n# " + std::to_string(at.line) + " \"" + file + "\"\n" +
           std::string(at.column - 1 + later, ' ');
}

std::string token_list::edited_source() const {
    std::string edited;
    const char* copied_to = source_.data();
    for (const auto& [index, change] : edits_) {
        const std::string_view original = tokens_.at(index).text;
        edited.append(copied_to, std::to_address(original.begin()));
        if (!change.before.empty() || change.mark != 0) {
            edited += change.before + return_to(tokens_[index], 0, change.mark);
        }
        edited += change.is_replaced ? std::string_view(change.replacement) : original;
        copied_to = original.data() + original.size();
        if (!change.after.empty() || change.mark != 0 ||
            (change.is_replaced && change.replacement.size() != original.size()))
            edited += change.after + return_to(tokens_[index], original.size());
    }
    return edited.append(copied_to, source_.data() + source_.size());
}

}  // namespace simcc
