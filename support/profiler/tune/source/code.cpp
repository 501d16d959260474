#include "tune/source/code.hpp"

#include <span>
#include <sstream>

#include "simulator/simcc/declarations.hpp"

namespace tune {
namespace {

using simcc::none;

// With the lines that backslashes join to it.
std::size_t logical_line_length(std::string_view rest) {
    std::size_t end = rest.find('\n');
    while (end != rest.npos &&
           (rest.substr(0, end).ends_with('\\') || rest.substr(0, end).ends_with("\\\r")))
        end = rest.find('\n', end + 1);
    return std::min(end, rest.size());
}

std::size_t length_through(std::string_view rest, std::string_view end, std::size_t from) {
    const std::size_t found = rest.find(end, from);
    return found == rest.npos ? rest.size() : found + end.size();
}

// The tuner's own functions count as one, since no hint goes there.
std::size_t comment_length(std::string_view rest) {
    if (rest.starts_with(helpers_begin)) return length_through(rest, helpers_end, 0);
    if (rest.starts_with("//")) return logical_line_length(rest);
    if (rest.starts_with("/*")) return length_through(rest, "*/", 2);
    return rest.starts_with("\xef\xbb\xbf") ? 3 : 0;
}

void blank(std::string& text, std::size_t begin, std::size_t size) {
    for (char& each : std::span(text).subspan(begin, size)) each = each == '\n' ? '\n' : ' ';
}

bool is_number_word(const simcc::token& word) {
    return word.is_any(
        {"const",   "constexpr", "static", "inline",      "unsigned",    "signed",
         "bool",    "char",      "short",  "int",         "long",        "float",
         "double",  "std",       "::",     "size_t",      "int32_t",     "uint32_t",
         "int64_t", "uint64_t",  "dim3",   "cudaError_t", "cudaEvent_t", "cudaStream_t"});
}

}  // namespace

code::code(std::string_view text)
    : bare_(without_comments_and_directives(text)), tokens_(bare_), outline_(tokens_) {}

std::string code::without_comments_and_directives(std::string_view text) {
    std::string bare(text);
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t length = comment_length(text.substr(at));
        blank(bare, at, length);
        at += length != 0 ? length : simcc::token_length(text.substr(at));
    }

    int depth = 0;       // of #if
    int dead_depth = 0;  // of an `#if 0`, whose text need not even be C++
    bool has_met_code = false;
    for (std::size_t at = 0; at < bare.size();) {
        const std::size_t length = logical_line_length(std::string_view(bare).substr(at));
        const std::string line = bare.substr(at, length);
        const std::size_t start = line.find_first_not_of(" \t\r");
        const bool is_directive = start != line.npos && line[start] == '#';
        std::string directive;
        std::string operand;
        if (is_directive) std::istringstream(line.substr(start + 1)) >> directive >> operand;

        if (directive.starts_with("if")) ++depth;
        if (directive == "if" && operand == "0" && dead_depth == 0) dead_depth = depth;
        if (directive.starts_with("e") && depth == dead_depth) dead_depth = 0;
        if (directive == "endif") --depth;
        if (directive == "define" && (line.find("cuda") != none || line.find("<<<") != none))
            gpu_macros_.insert(operand.substr(0, operand.find('(')));
        if (is_directive || dead_depth != 0) blank(bare, at, length);

        at += length + 1;
        has_met_code |= !is_directive && start != line.npos;
        // A comment may start on this line and go on.
        const bool is_whole = text.substr(at - length - 1, length).find("/*") == none;
        if (directive.starts_with("include") && depth == 0 && !has_met_code && is_whole)
            preamble_end_ = std::min(at, bare.size());
    }
    return bare;
}

extent code::extent_of(token_range range) const {
    const std::string_view text = tokens_.source_of(range.first, range.end - 1);
    const std::size_t begin = text.data() - bare_.data();
    return {begin, begin + text.size()};
}

std::size_t code::find(token_range range, std::initializer_list<std::string_view> wanted) const {
    for (std::size_t i = range.first; i < range.end; ++i) {
        if (tokens_[i].is_any(wanted)) return i;
    }
    return none;
}

std::size_t code::find_launch(token_range range) const {
    for (std::size_t i = range.first; i < range.end; ++i) {
        if (tokens_[i].is("<<") && tokens_[i + 1].is("<")) return i;
    }
    return none;
}

std::vector<token_range> code::split_at_commas(token_range range) const {
    std::vector<token_range> parts = {range};
    for (std::size_t i = range.first; i < range.end;) {
        if (tokens_[i].is(",")) {
            parts.back().end = i;
            parts.push_back({i + 1, range.end});
        }
        // A < with no > before the end is a comparison.
        const std::size_t next = simcc::step(tokens_, i);
        i = next <= range.end ? next : i + 1;
    }
    return parts;
}

std::vector<declared_variable> code::variables_declared_by(token_range statement) const {
    if (tokens_[statement.first].is_any(
            {"return", "delete", "throw", "goto", "using", "typedef", "friend", "enum", "new"}))
        return {};
    std::vector<declared_variable> found;
    bool has_number_type = true;
    for (const token_range& part : split_at_commas(statement)) {
        std::size_t name = none;
        std::size_t i = part.first;
        bool is_pointer = false;
        for (; i < part.end; i = simcc::step(tokens_, i)) {
            const simcc::token& next = tokens_[i];
            if (next.is("[") && tokens_[i + 1].is("[")) continue;
            if (next.is("(") && tokens_[i + 1].is("*") && tokens_[i + 4].is("[")) {
                name = i + 2;  // a pointer to rows
                is_pointer = true;
                i += 4;
                break;
            }
            if (!next.is_word() && !next.is_any({"::", "*", "&", "&&", "<"})) break;
            is_pointer |= next.is("*");
            if (!next.is_word()) continue;
            if (name != none && found.empty()) has_number_type &= is_number_word(tokens_[name]);
            name = i;
        }
        const bool has_type = !found.empty() || (name != none && tokens_[part.first].is_word() &&
                                                 name != part.first && !tokens_[name - 1].is("::"));
        const bool ends_well = i >= part.end || tokens_[i].is_any({"=", ";", "(", "{", "[", ":"});
        if (name == none || !has_type || !ends_well || tokens_[i].is("==")) break;
        found.push_back({std::string(tokens_[name].text), has_number_type && !is_pointer,
                         find({i, part.end}, {"=", "(", "{", ":"}) != none});
    }
    return found;
}

bool code::is_pure(token_range expression) const {
    for (std::size_t i = expression.first; i < expression.end; ++i) {
        const simcc::token& next = tokens_[i];
        const simcc::token& before = tokens_[i - 1];
        if (next.is_any({"=", "{", "...", "new", "throw", "?"})) return false;
        if (next.is_any({"+", "-"}) && before.is(next.text)) return false;
        if (before.is_any({"/", "%"}) && next.kind != simcc::token_kind::literal) return false;
        if (!next.is("(") || i == expression.first) continue;
        const simcc::token& called =
            before.is(">") ? tokens_[tokens_.opening_angle(i - 1) - 1] : before;
        if (called.is_word() && !called.text.ends_with("_cast") &&
            !called.is_any({"sizeof", "data", "size", "size_t"}))
            return false;
    }
    return expression.first < expression.end;
}

}  // namespace tune
