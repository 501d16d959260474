#include "simulator/simcc/call_rows.hpp"

#include "simulator/machine/call_table.hpp"
#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/declarations.hpp"
#include "simulator/simcc/owners.hpp"

namespace simcc {
namespace {

using namespace call_table;

struct noted_call {
    std::string callee;
    bool constructs = false;
    std::vector<std::size_t> tokens;  // those at which g++ may place it
    std::vector<std::string> owners;  // from the column `result` on
    int mark = 0;

    bool has_owner() const {
        return std::ranges::any_of(owners, [](const std::string& each) { return !each.empty(); });
    }
};

class table_writer {
public:
    table_writer(token_list& tokens, const outline& source)
        : tokens_(tokens), known_(tokens, source), finder_(tokens, known_) {
        for (const function& each : source.functions) {
            if (!tokens[each.body].is_system) defined_.insert(name_of(&each));
        }
    }

    std::string write() {
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const function* inside = known_.function_around(i);
            if (tokens_[i].is_system || (inside != nullptr && inside->runs_on_device())) continue;
            if (!calls_.empty() && !is_on_line(calls_.front().tokens.front(), i)) write_line();
            read(i);
        }
        write_line();
        return rows_;
    }

private:
    bool is_on_line(std::size_t one, std::size_t other) const {
        return tokens_[one].line == tokens_[other].line && tokens_[one].file == tokens_[other].file;
    }

    bool is_type(std::string_view word) const {
        return known_.class_named(word) != nullptr || known_.is_alias(word) || is_container(word);
    }

    std::string_view name_of(const function* defined) const;
    void read(std::size_t index);
    void read_call(std::size_t word, std::size_t open);
    void read_construction(const variable& made, std::size_t name);
    void read_new(std::size_t keyword);
    void add(noted_call found, std::size_t open = none);
    bool is_followed_unseen(const variable& field, std::size_t initialiser) const;
    bool may_stand_for_others(const noted_call& made) const;
    void write_line();

    token_list& tokens_;
    const variable_index known_;
    const owner_finder finder_;
    name_set defined_;
    std::vector<noted_call> calls_;  // of one line
    std::string rows_;
    int mark_count_ = 0;  // since the last line that no marked call ran into
    std::size_t last_marked_ = 0;
};

// As its callers know it.
std::string_view table_writer::name_of(const function* defined) const {
    if (defined->is_lambda) {
        const bool has_name =
            tokens_[defined->first - 1].is("=") && !tokens_[defined->end + 1].is("(");
        return has_name ? tokens_[defined->first - 2].text : any_lambda;
    }
    if (defined->name != "operator") return defined->name;
    std::size_t word = defined->first;
    while (!tokens_[word].is("operator")) ++word;
    return tokens_[word + 1].text;
}

void table_writer::read(std::size_t index) {
    const token& next = tokens_[index];
    if (next.is("=") && tokens_[index - 1].is_word() && known_.declared_at(index - 1) == nullptr) {
        const std::size_t first = finder_.start_of_place(index - 1);
        const variable* target = first == index - 1 ? finder_.variable_at(first) : nullptr;
        if (target != nullptr && (target->is_pointer || is_arithmetic(target->type))) return;
        std::size_t end = index;
        while (end < tokens_.size() && !tokens_[end].is(";") && !tokens_[end].closes())
            end = tokens_.skip(end);
        add({"=", false, {index, end - 1}, {"", finder_.of_place(first, index, ".")}});
    } else if (next.is("(") && tokens_[index - 1].is("}")) {
        const function* lambda = known_.function_around(index - 2);
        if (lambda == nullptr || !lambda->is_lambda || lambda->end != index - 1) return;
        add({std::string(any_lambda),
             false,
             {index, next.partner},
             {finder_.of_value(lambda->first, tokens_.skip(index)), ""}},
            index);
    } else if (next.is("new") && !tokens_[index - 1].is("operator")) {
        read_new(index);
    } else if (const variable* made = known_.declared_at(index)) {
        if (made->parameter == none) read_construction(*made, index);
    } else if (is_name(next)) {
        const std::size_t open = tokens_[index + 1].is("<") ? step(tokens_, index + 1) : index + 1;
        const bool is_called =
            tokens_[open].is("(") ||
            (tokens_[open].is("{") && (is_type(next.text) || finder_.is_initialiser(index)));
        const function* inside = known_.function_around(open);
        const bool is_definition = inside != nullptr && inside->parameters == open;
        if (is_called && !is_definition && tokens_[open].partner != none) read_call(index, open);
    }
}

// A later field that has its initialiser in the class is made with no line of its own, and so seems
// to be made by this one.
bool table_writer::is_followed_unseen(const variable& field, std::size_t initialiser) const {
    for (const variable* later : known_.class_around(initialiser)->fields) {
        if (later->name <= field.name || later->is_pointer || is_arithmetic(later->type)) continue;
        const function& constructor = *known_.function_around(initialiser);
        for (std::size_t i = constructor.parameters; i < constructor.body; i = tokens_.skip(i)) {
            if (tokens_[i].is(tokens_[later->name].text)) return false;
        }
        if (tokens_[later->name + 1].is_any({"=", "{"})) return true;
    }
    return false;
}

void table_writer::read_call(std::size_t word, std::size_t open) {
    const std::string name(tokens_[word].text);
    if (finder_.is_initialiser(word)) {
        if (const variable* field = finder_.variable_at(word)) {
            if (!is_followed_unseen(*field, word)) read_construction(*field, word);
            return;
        }
        return add({name, true, {word, open, tokens_[open].partner}, {"", {in_object}}}, open);
    }
    if (is_allocating_call(tokens_[word])) {
        std::size_t end = open + 1;
        while (end < tokens_[open].partner && !tokens_[end].is(",")) end = step(tokens_, end);
        const std::string spelling = name_in_first_argument(tokens_, open);
        const std::string owner = finder_.of_argument(open + 1, end);
        if (owner == named + spelling || owner == named + spelling + "." ||
            name == "cudaHostRegister") {
            return;
        }
        return add({cuda_allocation + spelling,
                    false,
                    {word, open, tokens_[open].partner},
                    {"", "", owner}});
    }
    const std::size_t first = start_of_callee(tokens_, open - 1);
    if (first == none || tokens_[first - 1].is("new")) return;
    const std::string value = finder_.of_value(first, tokens_.skip(open));
    noted_call found = {name, false, {word, open, tokens_[open].partner}, {value, ""}};
    if (tokens_[word - 1].is_any({".", "->"})) {
        found.owners[1] = finder_.of_place(first, word - 1, std::string(tokens_[word - 1].text));
    } else if (is_type(name)) {
        if (known_.class_named(name) == nullptr) found.callee = any_constructor;
        found.constructs = true;
        found.owners = {"", value};
    } else if (known_.class_around(word) != nullptr) {
        found.owners[1] = in_object;
    }
    add(found, open);
}

void table_writer::read_construction(const variable& made, std::size_t name) {
    if (made.is_pointer || made.is_reference || is_arithmetic(made.type)) return;
    if (known_.function_around(name) == nullptr && made.scope != none &&
        tokens_[name + 1].is_any({",", ";"})) {
        return;  // a field, which a constructor makes
    }
    std::size_t end = name + 1;
    while (end < tokens_.size() && !tokens_[end].is_any({",", ";"}) && !tokens_[end].closes() &&
           !(finder_.is_initialiser(name) && end != name + 1)) {
        end = step(tokens_, end);
    }
    // After an =, a call makes the object, and any constructor is that of one of its arguments.
    if (tokens_[name + 1].is("=") && tokens_[end - 1].is(")")) return;
    std::vector places = {name, name + 1, end - 1};
    if (finder_.is_initialiser(name)) places.resize(1);
    const bool is_own = known_.class_named(made.type) != nullptr;
    add({std::string(is_own ? made.type : any_constructor),
         true,
         places,
         {"", finder_.of_place(name, name + 1, tokens_[name + 1].is("[") ? "[]." : ".")}},
        tokens_[name + 1].is_any({"(", "{"}) ? name + 1 : none);
}

void table_writer::read_new(std::size_t keyword) {
    std::size_t end = keyword + 1;
    std::string_view type;
    for (; tokens_[end].is_word() || tokens_[end].is_any({"::", "<", "*", "["});
         end = step(tokens_, end)) {
        if (tokens_[end].is_word()) type = tokens_[end].text;
    }
    const std::size_t open = tokens_[end].is_any({"(", "{"}) ? end : none;
    if (open != none) end = tokens_.skip(open);
    add({"new", false, {keyword, end - 1}, {finder_.of_value(keyword, end), ""}});
    if (is_arithmetic(type)) return;
    add({std::string(known_.class_named(type) != nullptr ? type : any_constructor),
         true,
         {keyword, end - 1},
         {"", finder_.of_value(keyword, end, "->")}},
        open);
}

// With the owners of the arguments in the bracket at `open`.
void table_writer::add(noted_call found, std::size_t open) {
    const std::size_t close = tokens_[open].partner;
    for (std::size_t first = open + 1, end = first; close != none && first < close; first = ++end) {
        while (end < close && !tokens_[end].is(",")) end = step(tokens_, end);
        found.owners.push_back(finder_.of_argument(first, end));
    }
    calls_.push_back(std::move(found));
}

// g++ gives the construction of a member that has no initialiser the line of its class or of the
// constructor's head, and that of each element in braces the line of the closing one.
bool table_writer::may_stand_for_others(const noted_call& made) const {
    const std::size_t first = made.tokens.front();
    const function* inside = known_.function_around(first);
    const class_layout* owner = known_.class_around(first);
    if (finder_.is_initialiser(first) && finder_.variable_at(first) == nullptr) return false;
    if (owner != nullptr && (inside == nullptr || inside->name == owner->name))
        return inside == nullptr || tokens_[first].line <= tokens_[inside->body].line;
    const std::size_t close = tokens_[known_.bracket_around(first)].partner;
    return tokens_[close].is("}") && is_on_line(close, first) && !tokens_[close - 1].is(";");
}

void table_writer::write_line() {
    if (!calls_.empty() && !is_on_line(calls_.front().tokens.front(), last_marked_) &&
        calls_.front().tokens.front() > last_marked_) {
        mark_count_ = 0;
    }
    for (noted_call& each : calls_) {
        const bool has_rival = std::ranges::any_of(calls_, [&](const noted_call& other) {
            return (other.callee == each.callee || (other.constructs && each.constructs)) &&
                   other.owners != each.owners;
        });
        // A debugger stops at each mark, so only a call that is likely to allocate gets one.
        const bool may_allocate = each.constructs || defined_.contains(each.callee) ||
                                  each.callee[0] == cuda_allocation ||
                                  returns_its_memory(each.callee) ||
                                  (grows_its_object(each.callee) && each.callee != "=");
        if (!each.has_owner() || (has_rival && !may_allocate)) continue;
        if (has_rival || (each.constructs && may_stand_for_others(each))) {
            const bool follows_new = &each != &calls_.front() && (&each)[-1].tokens == each.tokens;
            each.mark = follows_new && (&each)[-1].mark != 0 ? mark_count_ : ++mark_count_;
            last_marked_ = std::max(last_marked_, each.tokens.back());
            for (const std::size_t index : each.tokens) tokens_.mark(index, each.mark);
        }

        const std::size_t first = each.tokens.front();
        const function* inside = known_.function_around(first);
        const class_layout* owner = known_.class_around(first);
        std::string rest = "\t" + std::to_string(each.mark) + "\t" + each.callee + "\t";
        rest += inside != nullptr ? name_of(inside) : owner != nullptr ? owner->name : "";
        for (const std::string& cell : each.owners) rest += "\t" + cell;
        std::erase_if(rest, [](char c) { return c == '"' || c == '\\' || c == '\n'; });

        // A call of several lines gets a row for each line that g++ may give it.
        std::set<int> lines;
        for (const std::size_t index : each.tokens) lines.insert(tokens_[index].line);
        const std::string_view path = tokens_[first].file;
        for (const int number : lines) {
            rows_ += std::string(path.substr(path.rfind('/') + 1)) + "\t" + std::to_string(number) +
                     rest + "\\n";
        }
    }
    calls_.clear();
}

}  // namespace

void add_call_table(token_list& tokens, const outline& source) {
    const std::string rows = table_writer(tokens, source).write();
    if (rows.empty()) return;
    tokens.insert_before(0,
                         "__attribute__((used, section(\"cudasim_calls\"))) "
                         "static const char cudasim_calls[] = \"" +
                             rows + "\"; ");
}

std::string without_marks(std::string text) {
    if (text.find(mark_text) == text.npos) return text;
    std::string plain;
    std::size_t from = 0;
    for (std::size_t at = 0; (at = text.find(mark_text, from)) != text.npos;) {
        plain.append(text, from, at - from);
        from = at + mark_text.size();
    }
    return plain.append(text, from);
}

}  // namespace simcc
