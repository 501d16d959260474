#include "tune/source/statements.hpp"

namespace tune {

using simcc::none;

std::size_t after_labels(const code& source, std::size_t index) {
    while (source[index].is("case") || (source[index].is_word() && source[index + 1].is(":"))) {
        const std::size_t colon = source.find({index, source.tokens().size()}, {":"});
        if (colon == none) break;
        index = colon + 1;
    }
    return index;
}

std::size_t end_of_statement(const code& source, std::size_t first,
                             std::vector<token_range>& bodies) {
    const auto after = [&](std::size_t index) { return source.tokens().skip(index); };
    const auto body_from = [&](std::size_t index) {
        std::vector<token_range> inner;
        return bodies.emplace_back(token_range{index, end_of_statement(source, index, inner)}).end;
    };
    const simcc::token& start = source[first];
    if (start.is("{")) return after(first);
    if (start.is("if")) {
        const std::size_t end = body_from(after(first + (source[first + 1].is("(") ? 1 : 2)));
        return source[end].is("else") ? body_from(end + 1) : end;
    }
    if (start.is("do")) return after(body_from(first + 1) + 1) + 1;
    if (start.is("try")) {
        std::size_t end = body_from(first + 1);
        while (source[end].is("catch")) end = body_from(after(end + 1));
        return end;
    }
    // A macro may stand for a loop's head.
    if (start.is_any({"for", "while", "switch"}) ||
        (start.is_word() && source[first + 1].is("(") && source[after(first + 1)].is("{")))
        return body_from(after(first + 1));
    // One that checks a CUDA call may need no semicolon.
    const auto is_call = [&](std::size_t i) {
        return source[i].text.starts_with("cu") && source[i + 1].is("(");
    };
    if (start.is_word() && source[first + 1].is("(") && is_call(first + 2) &&
        source[after(first + 1)].is_word())
        return after(first + 1);

    std::size_t end = first;
    while (end < source.tokens().size() && !source[end].is_any({";", "}"})) end = after(end);
    return end + (source[end].is(";") ? 1 : 0);
}

// Where two words or a call and a word follow each other, a macro may have ended a statement.
bool can_be_braced(const code& source, token_range body) {
    if (source[body.first].is_any({"{", ";"})) return false;
    std::vector<token_range> inner;
    end_of_statement(source, body.first, inner);
    if (!inner.empty()) {
        return source[inner.back().first].is("{") || can_be_braced(source, inner.back());
    }
    const std::size_t second = body.first + 1;
    const std::size_t next = source[second].is("(") ? source.tokens().skip(second) : second;
    return next >= body.end || !source[next].is_word() ||
           source[body.first].is_any({"return", "delete", "throw", "goto"});
}

std::vector<expression> operands_of_launch(const code& source, token_range statement) {
    std::vector<token_range> bodies;
    end_of_statement(source, statement.first, bodies);
    const std::size_t launch = source.find_launch(statement);
    if (launch == none || !bodies.empty() ||
        source.find({statement.first, launch}, {"{", "?"}) != none)
        return {};
    std::size_t open = launch + 2;
    while (open < statement.end && !(source[open].is("(") && source[open - 1].is(">") &&
                                     source[open - 2].is(">") && source[open - 3].is(">")))
        open = source.tokens().skip(open);
    if (open >= statement.end) return {};

    std::vector<expression> found;
    const std::vector<token_range> shape = source.split_at_commas({launch + 2, open - 3});
    if (shape.size() == 4 && source.is_pure(shape[3]))
        found.push_back({source.text_of(shape[3]), role::stream});
    for (const token_range& each :
         source.split_at_commas({open + 1, source.tokens().skip(open) - 1})) {
        if (source.is_pure(each)) found.push_back({source.text_of(each), role::argument});
    }
    return found;
}

std::vector<token_range> arguments_of_allocation(const code& source, token_range statement) {
    std::size_t open = source.find(statement, {"cudaMallocManaged"});
    if (open == none || source.find({statement.first, open}, {"{", "if", "for", "while"}) != none)
        return {};
    open = source.find({open, statement.end}, {"("});
    return open == none ? std::vector<token_range>()
                        : source.split_at_commas({open + 1, source.tokens().skip(open) - 1});
}

bool uses_gpu(const code& source, token_range range, const program_names& known) {
    for (std::size_t i = range.first; i < range.end; ++i) {
        const std::string_view word = source[i].text;
        for (const std::string_view library : {"cuda", "cublas", "cusparse", "curand", "simtune"}) {
            if (word.starts_with(library)) return true;
        }
        if (source[i].is_any({"thrust", "cub", "execution"}) || known.gpu_functions.contains(word))
            return true;
    }
    return source.find_launch(range) != none;
}

}  // namespace tune
