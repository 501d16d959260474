#include "simulator/simcc/outline.hpp"

#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/declarations.hpp"

namespace simcc {
namespace {

class reader {
public:
    reader(const token_list& tokens, const name_set& also_on_device, outline& found)
        : tokens_(tokens), also_on_device_(also_on_device), found_(found) {}

    void read_scope(std::size_t first, std::size_t end, bool is_class);

private:
    // Each of these three returns the index after what it has read.
    std::size_t read_declaration(std::size_t first, std::size_t end, bool is_class);
    std::size_t read_namespace(std::size_t keyword);
    std::size_t read_function(std::size_t first, std::size_t name, std::size_t parameters,
                              bool is_class);

    void read_class(std::size_t first, std::size_t open);
    void note_prototype(const function& declared);
    bool is_in_doubt(const function& defined) const;
    void note_variables(std::size_t first, bool is_class);
    bool declares_type(std::size_t first, std::size_t name) const;
    void read_code(std::size_t first, std::size_t end, const function& outer);
    void read_specifiers(function& read, std::size_t end) const;
    bool starts_lambda(std::size_t index) const;
    std::size_t local_class_body(std::size_t key) const;

    std::size_t find(std::size_t first, std::size_t end,
                     std::initializer_list<std::string_view> words) const {
        for (std::size_t i = first; i < end && i < tokens_.size(); i = tokens_.skip(i)) {
            if (tokens_[i].is_any(words)) return i;
        }
        return none;
    }

    const token_list& tokens_;
    const name_set& also_on_device_;
    outline& found_;
    std::string scope_;
    name_set declared_for_device_;
    name_set declared_for_host_;
};

void reader::read_scope(std::size_t first, std::size_t end, bool is_class) {
    while (first < end) first = read_declaration(first, end, is_class);
}

std::size_t reader::read_declaration(std::size_t first, std::size_t end, bool is_class) {
    if (tokens_[first].is_any({"public", "protected", "private"})) return first + 2;
    bool has_class_key = false;
    std::size_t name = none;
    for (std::size_t i = first; i < end; i = step(tokens_, i)) {
        const token& next = tokens_[i];
        if (next.is_word()) {
            if (next.is("namespace")) return read_namespace(i);
            if (next.is("operator")) {
                std::size_t parameters = i + 2;
                while (parameters < end && !tokens_[parameters].is_any({"(", ";"})) ++parameters;
                return read_function(first, i, parameters, is_class);
            }
            has_class_key |= next.is_any({"struct", "class", "union"});
            if (!is_cuda_specifier(next)) name = i;
        } else if (next.is("(") && !tokens_[i + 1].is_any({"*", "&"}) && !tokens_[i - 1].is(")") &&
                   tokens_[i + 1].kind != token_kind::literal && name != none) {
            return read_function(first, name, i, is_class);
        } else if (next.is("{") && next.partner != none) {
            if (tokens_[i - 2].is("extern")) {
                read_scope(i + 1, next.partner, false);
                return next.partner + 1;
            }
            if (has_class_key) read_class(first, i);
            if (!has_class_key && !tokens_[next.partner + 1].is_any({";", ","})) {
                return next.partner + 1;  // the body of something that was not understood
            }
        } else if (next.is_any({"=", ";"})) {
            const std::size_t last = std::min(find(i, end, {";"}), end);
            const bool is_plain = find(first, last, {"__device__", "__global__"}) == none;
            read_code(i, last,
                      {.name = {},
                       .space = is_plain && !is_class ? space::host : space::unknown,
                       .is_constexpr = true});
            note_variables(first, is_class);
            return last + 1;
        }
    }
    return end;
}

std::size_t reader::read_namespace(std::size_t keyword) {
    const std::size_t open = find(keyword, none, {"{", ";"});
    if (open == none) return none;
    if (tokens_[open].partner == none) return open + 1;
    const std::size_t outer_length = scope_.size();
    scope_ += tokens_.join(keyword, open);
    read_scope(open + 1, tokens_[open].partner, false);
    scope_.resize(outer_length);
    return tokens_[open].partner + 1;
}

void reader::read_class(std::size_t first, std::size_t open) {
    const std::size_t close = tokens_[open].partner;
    read_scope(open + 1, close, true);
    if (tokens_[open].is_system) return;
    std::size_t name = none;
    for (std::size_t i = first; i < open && !tokens_[i].is_any({":", "final"});
         i = step(tokens_, i)) {
        if (tokens_[i].is_word()) name = i;
    }
    found_.classes.insert(tokens_[name].text);
    for (std::size_t i = first; i < close + 6; ++i) {
        found_.has_packed_struct |=
            tokens_[i].is_any({"packed", "__packed__"}) && tokens_[i + 1].is_any({")", ",", "]"});
    }
}

void reader::read_specifiers(function& read, std::size_t end) const {
    bool has_host = false;
    for (std::size_t i = read.first; i < end; i = tokens_.skip(i)) {
        if (tokens_[i].is_any({"__device__", "__global__"})) read.specifier = i;
        has_host |= tokens_[i].is("__host__");
        read.is_constexpr |= tokens_[i].is_any({"constexpr", "consteval"});
    }
    if (read.specifier == none) return;
    read.space = tokens_[read.specifier].is("__global__") ? space::kernel
                 : has_host                               ? space::both
                                                          : space::device;
}

std::size_t reader::read_function(std::size_t first, std::size_t name, std::size_t parameters,
                                  bool is_class) {
    function read = {tokens_[name].text, first, parameters, find_body(tokens_, parameters)};
    read.is_in_class = is_class;
    const std::size_t head_end =
        read.body != none ? read.body : std::min(find(parameters, none, {";"}), tokens_.size());
    read_specifiers(read, head_end);
    if (read.specifier != none) found_.device_names.insert(read.name);
    if (read.specifier == none && !tokens_[parameters].is_system) found_.unmarked.insert(first);
    if (is_class && !tokens_[parameters].is_system) {
        if (find(first, head_end, {"virtual", "override"}) != none)
            found_.virtual_functions.insert(read.name);
        if (find(first, name, {"static", "friend"}) != none)
            found_.static_functions.insert(read.name);
    }
    if (read.body == none) {
        note_prototype(read);
        return head_end + 1;
    }
    read.end = tokens_[read.body].partner;
    if (is_in_doubt(read)) read.space = space::unknown;
    found_.functions.push_back(read);
    read_code(parameters, read.end, read);
    return read.end + 1;
}

void reader::note_prototype(const function& declared) {
    const token& place = tokens_[declared.parameters];
    if (declared.specifier != none) declared_for_device_.insert(declared.name);
    if (!place.is_system && (declared.space == space::host || declared.space == space::both)) {
        declared_for_host_.insert(declared.name);
    }
    if (is_simulator_header(place.file) || place.file.find("/mathcalls") != place.file.npos) {
        found_.built_in_names.insert(declared.name);
    }
}

// nvcc adds up the specifiers of all of a function's declarations, and here only the name says
// which those might be.
bool reader::is_in_doubt(const function& defined) const {
    if (defined.space == space::device) {
        return !defined.is_in_class && declared_for_host_.contains(defined.name);
    }
    if (defined.space != space::host) return false;
    if (also_on_device_.contains(defined.name)) return true;
    if (tokens_[defined.first].is("template") && tokens_[defined.first + 2].is(">")) {
        return found_.device_names.contains(defined.name);
    }
    const bool may_be_declared_before =
        !defined.is_in_class || find(defined.first, defined.parameters, {"friend"}) != none;
    return may_be_declared_before && declared_for_device_.contains(defined.name);
}

void reader::note_variables(std::size_t first, bool is_class) {
    if (tokens_[first].is_any({"using", "typedef", "friend", "static_assert"})) return;
    const std::vector<declaration::variable> variables = read_variables(tokens_, first);
    if (variables.empty()) return;
    const auto has = [&](std::initializer_list<std::string_view> words) {
        return find(first, variables[0].name, words) != none;
    };
    for (const declaration::variable& each : variables) {
        const token& name = tokens_[each.name];
        if (has({"__shared__"}) && has({"extern"})) {
            found_.dynamic_shared_arrays.push_back({scope_, each.name});
        }
        if (has({"__device__", "__constant__", "__managed__", "__shared__"}) ||
            also_on_device_.contains(name.text)) {
            found_.device_names.insert(name.text);
        } else if (name.is_system) {
            continue;
        } else if (is_class && !has({"static"})) {
            if (tokens_[each.name + 1].is("[") || has({"array"}))
                found_.member_arrays.insert(name.text);
        } else {
            (has({"const", "constexpr"}) ? found_.host_constants : found_.host_variables)
                .insert(name.text);
            if (!is_class && !declares_type(first, each.name)) found_.unmarked.insert(first);
        }
    }
}

// `struct point {...};` reads as a variable, as `struct point origin;` does.
bool reader::declares_type(std::size_t first, std::size_t name) const {
    const std::size_t key = find(first, name + 1, {"struct", "class", "union", "enum"});
    if (key == none || key == name) return key == name;
    const bool follows_tag = tokens_[name - 2].is_any({"struct", "union", "enum"}) &&
                             !tokens_[name - 1].is_any({"class", "struct", ":"}) &&
                             !tokens_[name].is("final");
    return !follows_tag && !tokens_[name - 1].is_any({"}", "*", ","});
}

bool reader::starts_lambda(std::size_t index) const {
    const token& before = tokens_[index - 1];
    const token& after = tokens_[tokens_.skip(index)];
    if (is_cuda_specifier(after)) return !tokens_[index + 1].is("[");
    return !is_name(before) && !before.is_any({")", "]", ">", "*"}) &&
           after.is_any({"(", "{", "<", "mutable"});
}

std::size_t reader::local_class_body(std::size_t key) const {
    std::size_t i = key + 1;
    while (tokens_[i].is_word() || tokens_[i].is_any({":", "::", "<"})) i = step(tokens_, i);
    return tokens_[i].is("{") && tokens_[i].partner != none ? i : none;
}

void reader::read_code(std::size_t first, std::size_t end, const function& outer) {
    for (std::size_t i = first; i < end; ++i) {
        const token& next = tokens_[i];
        if (next.is("[") && next.partner != none && starts_lambda(i)) {
            function lambda = {"operator", i, next.partner, find_body(tokens_, i)};
            if (lambda.body == none) continue;
            lambda.end = tokens_[lambda.body].partner;
            lambda.space = outer.space == space::kernel ? space::device : outer.space;
            lambda.is_constexpr = outer.is_constexpr;
            lambda.is_lambda = true;
            lambda.is_in_host_function = outer.space == space::host && outer.body != none;
            read_specifiers(lambda, lambda.body);
            found_.functions.push_back(lambda);
            read_code(i + 1, lambda.parameters, outer);
            read_code(lambda.body, lambda.end, lambda);
            i = lambda.end;
        } else if (next.is_any({"struct", "class", "union"})) {
            const std::size_t open = local_class_body(i);
            if (open == none) continue;
            read_class(i, open);
            i = tokens_[open].partner;
        } else if (next.is("__shared__")) {
            const declaration shared = simcc::read_declaration(tokens_, i);
            if (shared.find_specifier(tokens_, "extern") == none) continue;
            for (const declaration::variable& each : shared.variables) {
                found_.dynamic_shared_arrays.push_back({scope_, each.name});
            }
        }
    }
}

}  // namespace

outline::outline(const token_list& tokens, const name_set& also_on_device) {
    reader(tokens, also_on_device, *this).read_scope(0, tokens.size(), false);
}

bool is_simulator_header(std::string_view file) {
    return file.find("/include/simcc/") != file.npos;
}

}  // namespace simcc
