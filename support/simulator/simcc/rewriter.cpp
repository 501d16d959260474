#include "simulator/simcc/rewriter.hpp"

#include <utility>

#include "simulator/simcc/calls.hpp"
#include "simulator/simcc/declarations.hpp"
#include "simulator/simcc/guards.hpp"
#include "simulator/simcc/inline_ptx.hpp"

namespace simcc {
namespace {

class rewriter {
public:
    explicit rewriter(token_list& tokens) : tokens_(tokens) {}

    void run();

private:
    void enter_or_leave_scope(std::size_t index);
    void rewrite_specifier(std::size_t index);
    void rewrite_device_word(std::size_t index);
    void rewrite_kernel(const declaration& kernel);
    void rewrite_static_shared(const declaration& shared);
    void rewrite_dynamic_shared(const declaration& shared);
    void keep_array_address(std::size_t name);
    void register_variables(const declaration& variables, const std::string& space);
    std::string registration(std::size_t name, const std::string& space);
    std::string reference_captures(std::size_t parameters) const;

    bool has(const declaration& read, std::string_view word) const {
        return read.find_specifier(tokens_, word) != none;
    }
    // Any kernel may read a constant. The const of a pointer may be only its target's.
    bool is_constant(const declaration& read) const {
        return has(read, "constexpr") || (has(read, "const") && !has(read, "*"));
    }
    std::size_t name_of_kernel(const declaration& kernel) const {
        const std::size_t last = kernel.parameters - 1;
        return tokens_[last].is(">") ? tokens_.opening_angle(last) - 1 : last;
    }
    bool is_at_namespace_scope() const { return other_scopes_.empty(); }
    bool is_in_device_code(std::size_t index) const {
        return device_body_ < index && index < tokens_[device_body_].partner;
    }
    std::string new_name() { return "cudasim_" + std::to_string(++name_count_); }

    token_list& tokens_;
    call_rewriter calls_{tokens_};
    std::vector<std::size_t> other_scopes_;  // the ends of open braces that are not namespaces
    std::size_t device_body_ = none;         // of the outermost function that only devices run
    std::size_t last_declaration_ = none;
    int name_count_ = 0;
};

void rewriter::run() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
        const token& next = tokens_[i];
        if (!is_in_device_code(i)) calls_.keep_kernel_type(i);
        if (!next.is_word()) {
            enter_or_leave_scope(i);
            calls_.rewrite_launch(i, is_in_device_code(i));
        } else if (is_cuda_specifier(next)) {
            rewrite_specifier(i);
        } else if (next.is("__launch_bounds__") && tokens_[i + 1].is("(")) {
            tokens_.erase(i, tokens_.skip(i + 1));
        } else if (next.is("__noinline__") && !tokens_[i - 1].is_any({"(", ",", "::", "["})) {
            // It cannot be a macro, since the standard library uses it inside __attribute__.
            tokens_.replace(i, "__attribute__((noinline))");
        } else if (next.is_any({"asm", "__asm__"}) && !next.is_system &&
                   rewrite_inline_ptx(tokens_, i)) {
            continue;
        } else if (is_in_device_code(i)) {
            rewrite_device_word(i);
        } else {
            calls_.annotate_api_call(i);
        }
    }
}

void rewriter::enter_or_leave_scope(std::size_t index) {
    if (!other_scopes_.empty() && other_scopes_.back() == index) other_scopes_.pop_back();
    if (!tokens_[index].is("{") || tokens_[index - 2].is("extern")) return;
    for (std::size_t i = index - 1; tokens_[i].is_word() || tokens_[i].is_any({"::", ")"}); --i) {
        if (tokens_[i].is("namespace")) return;
        if (tokens_[i].is(")")) i = tokens_[i].partner;
    }
    if (tokens_[index].partner != none) other_scopes_.push_back(tokens_[index].partner);
}

void rewriter::rewrite_specifier(std::size_t index) {
    tokens_.erase(index, index + 1);
    const declaration read = read_declaration(tokens_, index);
    if (std::exchange(last_declaration_, read.first) == read.first) return;

    if (read.body != none && !has(read, "__host__") && !is_in_device_code(index)) {
        device_body_ = read.body;
    }
    if (has(read, "__global__") && read.parameters != none) {
        calls_.note_kernel(name_of_kernel(read));
        if (read.body != none) return rewrite_kernel(read);
    }
    if (read.variables.empty()) return;

    if (has(read, "__shared__")) {
        return has(read, "extern") ? rewrite_dynamic_shared(read) : rewrite_static_shared(read);
    }
    if (is_at_namespace_scope() || (has(read, "static") && !is_constant(read))) {
        register_variables(read, has(read, "__managed__")    ? "managed"
                                 : has(read, "__constant__") ? "constant"
                                                             : "device");
    }
}

void rewriter::rewrite_device_word(std::size_t index) {
    if (tokens_[index].is_any({"asm", "__asm__"}) && !tokens_[index].is_system) {
        // An empty one is only a barrier to the optimiser, which any compiler understands.
        const std::size_t open = tokens_[index + 1].is("(") ? index + 1 : index + 2;
        if (tokens_[open + 1].is("\"\"")) return;
        tokens_.fail(index, "the simulator does not support the inline PTX " +
                                std::string(tokens_[open + 1].text) +
                                "\n  Try: write it in C++, or with an intrinsic.");
    }
    if (!tokens_[index].is("static")) return;
    // A static variable in device code is in device memory, whether or not it says so.
    const declaration read = read_declaration(tokens_, index);
    for (const auto* word : {"__shared__", "__device__", "__constant__", "__managed__"}) {
        if (has(read, word)) return;
    }
    if (!is_constant(read)) register_variables(read, "device");
}

// --- Kernels ---

void rewriter::rewrite_kernel(const declaration& kernel) {
    const std::size_t bounds = kernel.find_specifier(tokens_, "__launch_bounds__");
    const std::string bound_arguments =
        bounds != none ? tokens_.join(bounds + 1, tokens_.skip(bounds + 1)) : "()";
    const std::size_t end = tokens_[kernel.body].partner;
    tokens_.insert_after(kernel.body,
                         " ::cudasim::launch(__func__, ::cudasim::launch_bounds" + bound_arguments +
                             ", [=" + reference_captures(kernel.parameters) + "]() mutable {");
    tokens_.insert_after(end, has(kernel, "template") ? ", __PRETTY_FUNCTION__); }" : "); }");

    const std::size_t name = name_of_kernel(kernel);
    bool may_return = false;
    for (std::size_t i = kernel.body; i < end; ++i) may_return |= tokens_[i].is("return");
    for (std::size_t i = kernel.body; i < end; ++i) {
        if (tokens_[i].is_any({"__func__", "__FUNCTION__"})) {
            tokens_.replace(i, '"' + std::string(tokens_[name].text) + '"');
        } else if (tokens_[i].is("__syncthreads") && !may_return && !tokens_[i - 1].is("::")) {
            tokens_.replace(i, "::cudasim::sync_all_threads");
        }
    }
}

// A parameter that is a reference must stay one, where [=] would copy what it refers to.
std::string rewriter::reference_captures(std::size_t parameters) const {
    std::string captures;
    const std::size_t end = tokens_.skip(parameters) - 1;
    bool is_in_default = false;
    for (std::size_t i = parameters + 1; i < end; i = tokens_.skip(i)) {
        if (tokens_[i].is("<") && tokens_.closing_angle(i) != none) i = tokens_.closing_angle(i);
        is_in_default = tokens_[i].is("=") || (is_in_default && !tokens_[i].is(","));
        std::size_t name = tokens_[i].is("(") ? i + 1 : i;  // as in float (&row)[3]
        if (is_in_default || !tokens_[name++].is_any({"&", "&&"})) continue;
        while (tokens_[name].is_any({"__restrict__", "__restrict"})) ++name;
        const bool is_pack = tokens_[name].is("...");
        if (!tokens_[name + is_pack].is_word()) continue;
        captures += ", &" + std::string(tokens_[name + is_pack].text) + (is_pack ? "..." : "");
    }
    return captures;
}

// --- Variables ---

std::string rewriter::registration(std::size_t name, const std::string& space) {
    std::size_t first = name;
    while (tokens_[first - 1].is("::") && tokens_[first - 2].is_word()) first -= 2;
    const std::string spelling = tokens_.join(first, name + 1);
    return " static const ::cudasim::variable " + new_name() + "(::cudasim::space::" + space +
           ", __builtin_addressof(" + spelling + "), sizeof " + spelling + ", \"" + spelling +
           "\");";
}

void rewriter::register_variables(const declaration& read, const std::string& space) {
    if (has(read, "template")) {
        if (is_constant(read)) return;
        tokens_.fail(read.first,
                     "the simulator does not support variable templates in " + space + " memory");
    }
    for (const declaration::variable& each : read.variables) {
        calls_.note_variable(each.name);
        if (has(read, "extern") && !each.has_initialiser) continue;
        tokens_.insert_after(read.variables.back().end, registration(each.name, space));
        // A registration is a gap among zeroed data. Initialised data lies elsewhere.
        if (each.has_initialiser) {
            tokens_.insert_after(read.variables.back().end, " __attribute__((used)) static char " +
                                                                new_name() + "[64] = {1};");
        }
    }
}

std::string alias_for(const std::string& name, const std::string& holder) {
    return " static constexpr auto& " + name + " = " + holder + ".all." + name +
           "; static_assert(sizeof " + name +
           " <= 49152, \"a block has 48 KiB of static shared memory\");";
}

// Blocks run one at a time, so one static copy serves them all.
void rewriter::rewrite_static_shared(const declaration& shared) {
    const auto gap = [&] { return "char " + new_name() + "[::cudasim::shared_gap_bytes];"; };
    const std::string holder = new_name();
    const std::size_t old_static = shared.find_specifier(tokens_, "static");
    if (old_static != none) tokens_.erase(old_static, old_static + 1);
    tokens_.insert_before(shared.first, "struct alignas(16) " + holder + "_all { " + gap() + " ");

    std::string after = " " + gap() + " }; static ::cudasim::unconstructed<" + holder + "_all> " +
                        holder + " = {0};";
    for (const declaration::variable& each : shared.variables) {
        const std::string name(tokens_[each.name].text);
        if (each.has_initialiser) {
            tokens_.fail(each.name,
                         "__shared__ variable '" + name + "' cannot have an initialiser");
        }
        // An array of pointers can be declared from whatever type the declaration starts with.
        if (tokens_[each.end].is(",")) {
            tokens_.insert_after(each.end,
                                 " *" + new_name() + "[::cudasim::shared_gap_bytes / 8],");
        }
        after += alias_for(name, holder) + registration(each.name, "shared");
    }
    tokens_.insert_after(shared.variables.back().end, after);
}

// The array has become a pointer, but `&s` and a cast of `s` to a reference still mean its bytes.
void rewriter::keep_array_address(std::size_t name) {
    if (is_at_namespace_scope()) return;  // where a host variable might hide the name
    for (std::size_t i = name + 1; i < other_scopes_.back(); ++i) {
        if (!tokens_[i].is(tokens_[name].text) || tokens_[i + 1].is_any({"[", "->"})) continue;
        const bool has_ampersand =
            tokens_[i - 1].is("&") && tokens_[i - 2].is_any({"(", ")", ",", "="});
        const bool is_cast =
            (tokens_[i - 1].is(")") && tokens_[i - 2].is("&")) ||
            (tokens_[i - 1].is("(") && tokens_[i - 2].is(">") && tokens_[i - 3].is("&"));
        if (has_ampersand || is_cast) tokens_.insert_before(i, "*");
    }
}

void rewriter::rewrite_dynamic_shared(const declaration& shared) {
    const std::size_t old_extern = shared.find_specifier(tokens_, "extern");
    tokens_.replace(old_extern, "__attribute__((unused))");
    for (const declaration::variable& each : shared.variables) {
        const std::string name(tokens_[each.name].text);
        if (!tokens_[each.name + 1].is("[") || !tokens_[each.name + 2].is("]")) {
            tokens_.fail(each.name,
                         "the simulator supports extern __shared__ only for an array with "
                         "no size, as in " +
                             name + "[]");
        }
        const bool has_rows = tokens_[each.name + 3].is("[");
        tokens_.replace(each.name, has_rows ? "(*const " + name + ")" : "*const " + name);
        tokens_.erase(each.name + 1, each.name + 3);
        tokens_.insert_before(each.end, " = ::cudasim::dynamic_shared()");
        keep_array_address(each.name);
        // There the pointer is itself a global, which kernels must be allowed to read.
        if (is_at_namespace_scope()) {
            tokens_.insert_after(shared.variables.back().end, registration(each.name, "constant"));
        }
    }
}

}  // namespace

std::string rewrite(token_list& tokens, const outline& source) {
    rewriter(tokens).run();
    guard_indirect_calls(tokens, source);
    guard_recursion(tokens, source);
    guard_local_arrays(tokens, source);
    return tokens.edited_source();
}

std::string rewrite(std::string_view preprocessed) {
    token_list tokens(preprocessed);
    return rewrite(tokens, outline(tokens));
}

std::string rewrite_c(std::string_view preprocessed) {
    token_list tokens(preprocessed);
    if (tokens.size() != 0) {
        tokens.insert_before(0,
                             "int cudasim_result_is_ignored(int); "
                             "void cudasim_name_next_allocation(const char*); ");
    }
    call_rewriter calls(tokens, "cudasim_");
    for (std::size_t i = 0; i < tokens.size(); ++i) calls.annotate_api_call(i);
    return tokens.edited_source();
}

}  // namespace simcc
