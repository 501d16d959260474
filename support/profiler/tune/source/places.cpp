// Walks the host functions of a file, statement by statement. What it guesses wrongly does not
// compile, and is then left out.

#include <algorithm>
#include <utility>

#include "tune/source/statements.hpp"

namespace tune {
namespace {

using simcc::none;

constexpr std::size_t max_expression_count = 64;

bool is_loop(const simcc::token& first) {
    return first.is_any({"for", "while", "do"});
}

// What a place takes over from the statements before it in its block.
struct recent {
    token_range mentions = {};
    std::optional<expression> stream = {};
    std::vector<expression> pointers = {};  // of the very last statement, such as rows[i]

    void add_to(std::vector<expression>& wanted) const {
        if (stream) wanted.push_back(*stream);
        wanted.insert(wanted.end(), pointers.begin(), pointers.end());
    }
};

class walker {
public:
    walker(const code& source, std::size_t file, const program_names& known,
           std::vector<place>& found)
        : source_(source), file_(file), known_(known), found_(found) {}

    void read_function(const simcc::function& read);

private:
    std::size_t after(std::size_t index) const { return source_.tokens().skip(index); }

    void read_block(std::size_t open, token_range loop);
    void read_statement(token_range statement, token_range loop);
    void note_effects(token_range statement);

    std::vector<expression> variables_in(token_range range) const;
    std::vector<expression> elements_in(token_range statement) const;
    place& add_place(std::size_t token, std::vector<expression> expressions);
    place& add_place_before(token_range statement, const recent& earlier);
    void add_place_after(token_range body, token_range owner, std::size_t outer_size_count);

    const code& source_;
    std::size_t file_;
    const program_names& known_;
    std::vector<place>& found_;

    bool is_member_ = false;
    std::vector<declared_variable> scope_;
    std::size_t outside_branch_count_ = 0;  // of those, the ones from before this branch or loop
    std::vector<expression> sizes_;
};

// One that does nothing with the GPU may be called for every element, and a probe would slow it.
void walker::read_function(const simcc::function& read) {
    const token_range body = {read.body, read.end};
    const bool may_use_arrays =
        source_.find(body, {"for", "while", "memcpy", "memset", "fwrite"}) != none ||
        (!read.is_lambda && source_.find(body, {"std"}) != none);
    if (read.space != simcc::space::host || read.is_constexpr ||
        !(may_use_arrays || uses_gpu(source_, body, known_)))
        return;
    if (!read.is_lambda) is_member_ = read.is_in_class || source_[read.parameters - 2].is("::");

    const std::size_t outer_count = scope_.size();
    const std::size_t open = read.parameters + (read.is_lambda ? 1 : 0);
    if (source_[open].is("(")) {
        for (const token_range& each : source_.split_at_commas({open + 1, after(open) - 1})) {
            for (const declared_variable& parameter : source_.variables_declared_by(each))
                scope_.push_back(
                    {parameter.name, parameter.is_number && !source_[each.end - 1].is("]"), true});
        }
    }
    read_block(read.body, {});
    scope_.resize(outer_count);
}

void walker::read_block(std::size_t open, token_range loop) {
    const std::size_t close = source_[open].partner;
    if (close == none) return;
    const std::size_t outer_count = scope_.size();
    const std::size_t outer_size_count = sizes_.size();
    recent earlier = {loop};
    token_range statement = {open, open + 1};
    for (std::size_t first = after_labels(source_, open + 1); first < close;
         first = after_labels(source_, statement.end)) {
        std::vector<token_range> bodies;
        statement = {first, std::clamp(end_of_statement(source_, first, bodies), first + 1, close)};
        add_place_before(statement, earlier);
        const std::size_t size_count = sizes_.size();
        read_statement(statement, loop);
        earlier.pointers = elements_in(statement);
        if (sizes_.size() > size_count) earlier.pointers.push_back({sizes_.back().pointer});
        if (!variables_in(statement).empty()) earlier.mentions = statement;
        for (const expression& each : operands_of_launch(source_, statement)) {
            if (each.role == role::stream) earlier.stream = each;
        }
    }
    if (!source_[statement.first].is_any({"{", "return", "break", "continue", "throw", "goto"})) {
        // A loop's condition comes next.
        std::vector<expression> wanted = variables_in(loop.end != 0 ? loop : earlier.mentions);
        earlier.add_to(wanted);
        add_place(close, wanted).neighbour = source_.extent_of(statement).begin;
    }
    scope_.resize(outer_count);
    sizes_.resize(outer_size_count);
}

void walker::read_statement(token_range statement, token_range loop) {
    if (source_[statement.first].is("{")) return read_block(statement.first, loop);
    std::vector<token_range> bodies;
    end_of_statement(source_, statement.first, bodies);
    // The outer of two loops may go through a list of arrays.
    const bool is_plain_loop =
        is_loop(source_[statement.first]) && !uses_gpu(source_, statement, known_) &&
        source_.find({statement.first + 1, statement.end}, {"for", "memcpy", "memset"}) == none;
    if (bodies.empty() || is_plain_loop) return note_effects(statement);

    const std::size_t outer_count = scope_.size();
    if (is_loop(source_[statement.first])) loop = statement;
    if (source_[statement.first].is("for")) {
        const token_range head = {statement.first + 2, after(statement.first + 1) - 1};
        note_effects({head.first, std::min(source_.find(head, {";"}), head.end)});
    }
    const std::size_t outside_count = std::exchange(outside_branch_count_, outer_count);
    for (const token_range& body : bodies) {
        if (body.first >= body.end) continue;
        const bool is_bare = can_be_braced(source_, body) &&
                             !(source_[body.first].is("if") && source_[body.first - 1].is("else"));
        if (is_bare) add_place_before(body, {}).owner = source_.extent_of(statement).begin;
        const std::size_t outer_size_count = sizes_.size();
        read_statement(body, loop);
        if (is_bare) add_place_after(body, statement, outer_size_count);
        sizes_.resize(outer_size_count);
    }
    outside_branch_count_ = outside_count;
    scope_.resize(outer_count);
}

// A variable with no initialiser is taken to be set by the first statement that names it.
void walker::note_effects(token_range statement) {
    std::size_t read_to = 0;
    for (const simcc::function& each : source_.outline().functions) {
        if (!each.is_lambda || each.first < std::max(statement.first, read_to) ||
            each.first >= statement.end)
            continue;
        read_to = each.end;
        if (!is_loop(source_[statement.first])) read_function(each);
    }
    for (std::size_t i = 0; i < scope_.size(); ++i) {
        if (scope_[i].is_set || source_.find(statement, {scope_[i].name}) == none) continue;
        scope_[i].is_set = true;
        scope_[i].may_be_unset = i < outside_branch_count_ || is_loop(source_[statement.first]);
    }
    if (is_loop(source_[statement.first])) return;
    for (const declared_variable& each : source_.variables_declared_by(statement))
        scope_.push_back(each);

    const std::vector<token_range> given = arguments_of_allocation(source_, statement);
    if (given.size() < 2 || !source_.is_pure(given[1])) return;
    token_range pointer = {source_.find(given[0], {"&"}) + 1, given[0].end};
    if (pointer.first == 0) return;
    while (source_[pointer.end - 1].is(")") && source_[pointer.end - 1].partner <= pointer.first) {
        pointer.first += source_[--pointer.end].partner == pointer.first ? 1 : 0;
    }
    if (source_.is_pure(pointer))
        sizes_.push_back({source_.text_of(given[1]), role::size, source_.text_of(pointer)});
}

std::vector<expression> walker::variables_in(token_range range) const {
    std::vector<expression> found;
    for (std::size_t i = range.first; i < range.end; ++i) {
        const bool is_qualified =
            source_[i - 1].is_any({".", "->", "::"}) && !source_[i - 2].is("this");
        if (!source_[i].is_word() || is_qualified || source_[i + 1].is("::")) continue;
        const std::string name(source_[i].text);
        const auto local =
            std::ranges::find(scope_.rbegin(), scope_.rend(), name, &declared_variable::name);
        if (local != scope_.rend()) {
            if (local->is_set && !local->is_number)
                found.push_back({name, role::variable, "", local->may_be_unset});
        } else if (known_.managed_variables.contains(name)) {
            found.insert(found.end(), {{name}, {'&' + name}});
        } else if (known_.globals.contains(name) ||
                   (is_member_ && known_.members.contains(name) && !source_[i + 1].is("("))) {
            found.push_back({name});
        }
    }
    return found;
}

// Such as rows[i], if the statement goes on to index it, and asks no question first.
std::vector<expression> walker::elements_in(token_range statement) const {
    std::vector<expression> found;
    if (source_.find(statement, {"if", "?", "&&", "while", "switch"}) != none) return found;
    for (std::size_t i = statement.first; i < statement.end; ++i) {
        const bool is_element = source_[i + 1].is("[") && source_[i + 3].is("]") &&
                                source_[i + 4].is_any({"[", ".", ","});
        if (is_element && !variables_in({i, i + 1}).empty() &&
            std::ranges::count(scope_, source_[i + 2].text, &declared_variable::name) != 0)
            found.push_back({source_.text_of({i, i + 4}), role::variable, "", true});
    }
    return found;
}

place& walker::add_place(std::size_t token, std::vector<expression> expressions) {
    for (const expression& size : sizes_) {
        if (std::ranges::any_of(expressions, [&](const expression& each) {
                return each.role != role::size && size.pointer.starts_with(each.text);
            }))
            expressions.push_back(size);
    }
    const std::size_t at = source_.extent_of({token, token + 1}).begin;
    place& made = found_.emplace_back(place{file_, source_[token].line, {at, at}, at});
    for (const expression& each : expressions) {
        const bool is_new = std::ranges::none_of(made.expressions, [&](const expression& kept) {
            return kept.text == each.text && kept.pointer == each.pointer;
        });
        if (is_new && made.expressions.size() < max_expression_count)
            made.expressions.push_back(each);
    }
    return made;
}

place& walker::add_place_before(token_range statement, const recent& earlier) {
    std::vector<expression> wanted = operands_of_launch(source_, statement);
    earlier.add_to(wanted);
    for (const token_range& each : {statement, earlier.mentions})
        std::ranges::copy(variables_in(each), std::back_inserter(wanted));
    std::ranges::copy(elements_in(statement), std::back_inserter(wanted));
    place& made = add_place(statement.first, wanted);
    made.statement = source_.extent_of(statement);
    if (const std::vector<token_range> given = arguments_of_allocation(source_, statement);
        given.size() > 1)
        made.managed_size = source_.extent_of(given[1]);

    const std::size_t hint =
        source_.find(statement, {"cudaMemPrefetchAsync", "cudaMemAdvise", "prefetch", "advise"});
    made.is_hint =
        hint != none && source_[hint + 1].is("(") &&
        source_.find(statement, {"=", "{", "if", "for", "while", "return", "+", "-"}) >= hint &&
        source_.variables_declared_by(statement).empty() &&
        source_.find({hint, statement.end}, {"=", "{"}) == none;
    return made;
}

// For a body with no braces that allocates or fills one of a list of arrays.
void walker::add_place_after(token_range body, token_range owner, std::size_t outer_size_count) {
    std::vector<expression> wanted = elements_in(body);
    if (sizes_.size() > outer_size_count) wanted.push_back({sizes_.back().pointer});
    if (wanted.empty()) return;
    place& made = add_place(body.first, wanted);
    made.statement = source_.extent_of(body);
    made.owner = source_.extent_of(owner).begin;
    made.is_after = true;
}

}  // namespace

void find_places(const code& source, std::size_t file, const program_names& known,
                 std::vector<place>& found) {
    for (const simcc::function& each : source.outline().functions) {
        if (!each.is_lambda) walker(source, file, known, found).read_function(each);
    }
}

}  // namespace tune
